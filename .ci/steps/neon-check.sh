#!/bin/sh
# Holds the NEON kernels to the portable ones, and trains with them, on an emulated Arm CPU.
set -eu
export GOARCH=arm64
go vet ./plugins/neurorule/internal/network
go test -exec qemu-aarch64 ./plugins/neurorule/internal/network
