#!/bin/sh
# Installs the linters for Go, shell and R, and what the benchmark's Python imports.
set -eu
bin=${XDG_CACHE_HOME:-$HOME/.cache}/nrhost/bin
version=2.15.0
if ! "$bin/golangci-lint" version 2>/dev/null | grep -qF "$version"; then
	GOBIN=$bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
fi
sh .ci/steps/apt.sh shellcheck r-cran-lintr python3-venv zip
sh bench/install-learners.sh lightgbm optbinning
"$bin/../learners/bin/pip" install -q mypy==2.5.0 ruff==0.17.8 pandas-stubs
