#!/usr/bin/env bash
# Builds the benchmark and runs one section of it: `tools/benchmark.sh speed`. Paths are from the project's root.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_packages build test
if [[ ${1:-} == keys ]]; then
  build kindred_key_benchmark
  exec build/bin/kindred_key_benchmark
fi
build kindred_benchmark
exec build/bin/kindred_benchmark "$@"
