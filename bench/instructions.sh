#!/bin/sh
# Counts the instructions in the kernels of one training step, for each CPU. It needs qemu-user,
# which logs every instruction that it runs between given addresses. A count is not a time.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# count EMULATOR KERNELS SUFFIX STEPS
count() {
	ranges=$(go tool nm -size "$scratch/test" |
		awk -v name="network[.]((accumulate|activate|output|backOutput|scatter|gather|adam|spread)$3([.]abi0)?|add|tanh)\$" \
			'$4 ~ name { printf "%s0x%s+%s", comma, $1, $2; comma = "," }')
	QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 "$1" -cpu max -d exec,nochain -dfilter "$ranges" \
		"$scratch/test" -test.run '^$' -test.bench "Step/$2" -test.benchtime "$4x" 2>&1 | grep -c '^Trace'
}

# The difference between two runs leaves out the setting up.
report() { echo "$1: $(($(count "$2" "$3" "$4" 2) - $(count "$2" "$3" "$4" 1)))"; }

GOARCH=amd64 go test -c -ldflags=-s=false -o "$scratch/test" ./plugins/neurorule/internal/network
report "amd64, AVX2" qemu-x86_64 vector AVX2
GOARCH=arm64 go test -c -ldflags=-s=false -o "$scratch/test" ./plugins/neurorule/internal/network
report "arm64, NEON" qemu-aarch64 vector NEON
report "arm64, portable" qemu-aarch64 portable Go
