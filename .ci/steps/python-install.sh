#!/bin/sh
# Makes an environment with what the Python package's tests and checkers need.
set -eu
sh .ci/steps/apt.sh python3-venv python3-pip
environment=${XDG_CACHE_HOME:-$HOME/.cache}/nrhost/python
python3 -m venv "$environment"
"$environment/bin/pip" install -q scikit-learn==1.9.1 pandas==3.1.2 polars==2.2.0 pyarrow==27.0.0 \
	pytest==9.2.0 ruff==0.17.8 mypy==2.5.0 pandas-stubs hatchling
