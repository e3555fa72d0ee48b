#!/bin/sh
# Lints and type-checks the Python package, installs it as a user would, and tests it and its page.
set -eu
environment=${XDG_CACHE_HOME:-$HOME/.cache}/nrhost/python
cd host/python
"$environment/bin/ruff" check --no-cache
"$environment/bin/ruff" format --no-cache --check
"$environment/bin/mypy" --cache-dir "$environment/mypy-cache"
"$environment/bin/pip" install -q --force-reinstall --no-deps .
"$environment/bin/pytest" -q -p no:cacheprovider
