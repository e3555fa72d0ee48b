#!/bin/sh
# Installs Chromium for the tests of the pages, and the checkers of their scripts.
set -eu
sh .ci/steps/apt.sh chromium
command -v npm >/dev/null || sh .ci/steps/apt.sh npm
tools=${XDG_CACHE_HOME:-$HOME/.cache}/nrhost/js
mkdir -p "$tools"
npm install --prefix "$tools" --no-audit --no-fund --silent typescript@5.9.3 @biomejs/biome@2.2.4
