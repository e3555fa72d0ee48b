#!/bin/sh
# Installs the learners that the benchmark runs beside nrhost, on Debian.
# Name any of c50, ripper, lightgbm and optbinning, or nothing for all. C5.0 needs micromamba.
set -eu
cache="${XDG_CACHE_HOME:-$HOME/.cache}/nrhost"
mkdir -p "$cache"
[ $# -gt 0 ] || set -- c50 ripper lightgbm optbinning
for learner; do
	case $learner in
	c50) [ -x "$cache/r/bin/Rscript" ] || micromamba create -y -q -p "$cache/r" -c conda-forge r-c50=0.2.0 ;;
	ripper) sh "$(dirname "$0")/../.ci/steps/apt.sh" weka ;;
	lightgbm)
		# osqp, which optbinning needs, has no wheel for Python 3.15.
		python=python$(cat "$(dirname "$0")/.python-version")
		[ -x "$cache/learners/bin/$python" ] || "$python" -m venv --clear "$cache/learners"
		"$cache/learners/bin/pip" install -q lightgbm==4.7.0 pandas==3.1.2
		;;
	optbinning)
		sh "$0" lightgbm
		"$cache/learners/bin/pip" install -q optbinning==1.0.0
		;;
	*) echo "unknown learner: $learner" >&2 && exit 2 ;;
	esac
done
