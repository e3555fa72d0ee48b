#!/bin/sh
# Lints the shell scripts, and the benchmark's Python and R.
set -eu
learners=${XDG_CACHE_HOME:-$HOME/.cache}/nrhost/learners
shellcheck .ci/run .ci/release .ci/steps/*.sh bench/*.sh bench/peers/*.sh
"$learners/bin/ruff" check --no-cache bench/*.py
"$learners/bin/mypy" --strict --cache-dir "$learners/mypy-cache" bench/*.py
Rscript -e 'found <- lintr::lint("bench/c50.R"); print(found); quit(status = length(found) > 0)'
