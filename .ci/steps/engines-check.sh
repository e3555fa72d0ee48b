#!/bin/sh
# Lints and type-checks the engine tests' drivers, and the exports' helpers.
# Needs engines-install.sh.
set -eu

engines=${XDG_CACHE_HOME:-$HOME/.cache}/nrhost/engines
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
helpers=$PWD/plugins/exporters
cd host/internal/enginetest/drivers

"$engines/python/bin/ruff" check --no-cache --config ruff.toml . "$helpers/python_helpers.py"
"$engines/python/bin/ruff" format --no-cache --config ruff.toml --check . "$helpers/python_helpers.py"
"$engines/python/bin/mypy" --strict --cache-dir "$engines/mypy-cache" . "$helpers/python_helpers.py"

js=$engines/js/node_modules/.bin
"$js/tsc" --noEmit --allowJs --checkJs --strict --target es2022 --lib es2022 --module es2022 driver.mjs "$helpers/javascript_helpers.mjs"
"$js/biome" lint --error-on-warnings driver.mjs "$helpers/javascript_helpers.mjs"

# -path: some of the engines' jars name others that Maven does not supply.
for pair in drools10:Drools drools8:Drools dmn:Dmn camunda:Camunda pmml:Pmml pmml:Code; do
	javac -proc:none -Xlint:all,-path -Werror -cp "$engines/${pair%:*}/*" -d "$scratch" Driver.java "${pair#*:}"*.java
done
