#!/bin/sh
# Holds today's code to what users built on the first release, which it takes from git's history:
# plugins that are already compiled, and the Go of that release's examples and manual.
set -eu
released=e90b491 repository=$(pwd) module=github.com/neurorule/nrhost
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/old"
git archive "$released" | tar -x -C "$scratch/old"
go build -o "$scratch/bin/" ./host/nrhost
cd "$scratch/old"
go build -o "$scratch/plugins/" ./examples/plugins/...

echo "plugins that were built for the release"
cd "$scratch"
run() { bin/nrhost "$@" --plugin-dir plugins; }
loans=old/examples/loans/loans.csv
run plugins | grep -q '^  oner 1.0.0'
run generate --data $loans --extractor oner --set bins=10 --export go --out oner.yaml >/dev/null
grep -q 'when: debt_ratio >= 0\.46$' oner.yaml
grep -q '^package rules$' oner.go

# This table has a date, and calls for a formula. Neither may reach an old plugin.
awk 'BEGIN {
	srand(1); print "debt,income,opened,status"
	for (i = 0; i < 1500; i++) {
		debt = int(1000 + 9000 * rand()); income = int(2000 + 18000 * rand())
		printf "%d,%d,2024-%02d-15,%s\n", debt, income, 1 + 12 * rand(), (debt / income > 0.5 ? "bad" : "good")
	}
}' >ratio.csv
run generate --data ratio.csv --validate none --out formula.yaml >/dev/null
grep -q '^format: 2$' formula.yaml
for extractor in neurorule oner; do
	run generate --data ratio.csv --validate none --extractor $extractor --export go --out $extractor-plain.yaml >/dev/null
	grep -q '^format: 1$' $extractor-plain.yaml
done
refuses() { ! run "$@" 2>refusal && cat refusal && grep -q "format 1" refusal; }
refuses export --rules formula.yaml --format go
refuses generate --data ratio.csv --extractor oner --points --positive bad

echo "the release's examples, as another module"
mkdir -p user/manual
cp -R old/examples user/
cp -R old/ruleset/eval/example_test.go old/ruleset/eval/testdata user/manual/
rm -r user/examples/loans/*.go user/examples/plugins/plugins_test.go # neither imports nrhost
cd user
sed "s|^module .*|module user|" "$repository/go.mod" >go.mod
cp "$repository/go.sum" .
go mod edit -require $module@v0.0.0 -replace "$module=$repository"
go test ./...
