#!/bin/sh
# Type-checks and lints the pages' scripts.
set -eu
bin=${XDG_CACHE_HOME:-$HOME/.cache}/nrhost/js/node_modules/.bin
set -- host/internal/page/*.js host/internal/report/*.js host/internal/server/*.js
"$bin/tsc" --noEmit --allowJs --checkJs --strict --noUncheckedIndexedAccess --module es2022 --target es2023 --lib es2023,dom,dom.iterable "$@"
"$bin/biome" lint --error-on-warnings "$@"
