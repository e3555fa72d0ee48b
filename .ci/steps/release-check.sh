#!/bin/sh
# Builds every release archive and wheel, and runs the main job from this machine's, with no Go on the path.
set -eu
sh .ci/release 0.0.0-check
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -xzf "dist/nrhost-0.0.0-check-linux-$(go env GOARCH).tar.gz" -C "$scratch" --strip-components 1
python3 -m venv "$scratch/venv"
"$scratch/venv/bin/pip" install -q dist/nrhost-0.0.0+check-*linux*"$(uname -m)".whl
rm dist/nrhost-0.0.0?check*
cd "$scratch"
./nrhost version | grep -F 0.0.0-check
./nrhost generate --data examples/loans/loans.csv --export sql | grep '^Wrote'
PATH=$scratch/venv/bin "$scratch/venv/bin/nrhost" version | grep -F 0.0.0-check
PATH=$scratch/venv/bin "$scratch/venv/bin/python" -c '
from nrhost import RuleClassifier
X = [[x % 10] for x in range(7, 200, 3)]
y = [x > 4 for x, in X]
assert list(RuleClassifier(group="none").fit(X, y).predict(X)) == y'
