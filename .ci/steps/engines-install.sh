#!/bin/sh
# Installs the engines that host/internal/enginetest runs the exports in.
set -eu

drivers=host/internal/enginetest/drivers
engines=${XDG_CACHE_HOME:-$HOME/.cache}/nrhost/engines
mkdir -p "$engines"

sh .ci/steps/apt.sh swi-prolog-nox gprolog clips sqlite3 postgresql default-jdk-headless maven python3-venv
command -v npm >/dev/null || sh .ci/steps/apt.sh npm
mkdir -p "$engines/js"
npm install --prefix "$engines/js" --no-audit --no-fund --silent typescript@5.9.3 @biomejs/biome@2.2.4

# Each folder keeps a copy of the file that it was installed from.
for engine in drools10 drools8 dmn camunda pmml; do
	if ! cmp -s $drivers/pom.xml "$engines/$engine/pom.xml"; then
		rm -rf "${engines:?}/$engine"
		mvn -B -q -f $drivers/pom.xml -P $engine -DoutputDirectory="$engines/$engine" \
			org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
		cp $drivers/pom.xml "$engines/$engine"
	fi
done

if ! cmp -s $drivers/requirements.txt "$engines/python/requirements.txt"; then
	python3 -m venv "$engines/python"
	"$engines/python/bin/pip" install -q -r $drivers/requirements.txt
	cp $drivers/requirements.txt "$engines/python"
fi
