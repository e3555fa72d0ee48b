#!/bin/sh
# Installs the emulator that runs the Arm kernels.
set -eu
sh .ci/steps/apt.sh qemu-user
