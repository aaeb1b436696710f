#!/usr/bin/env bash
# Cross-builds Kindred for Windows, and makes build/kindred-VERSION-windows.exe, the installer, and .zip.
# `tools/windows.sh test` then runs the tests under Wine. Further arguments go to ctest.
# `tools/windows.sh libraries` builds only the libraries that Kindred uses.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

export KINDRED_WINDOWS_PREFIX=${XDG_CACHE_HOME:-$HOME/.cache}/kindred-windows/libraries CCACHE_BASEDIR=$root
out=$root/build/windows

build_libraries() {
  install_packages windows
  "$root/packaging/windows/libraries.sh"
}

cross_build() {
  [[ -f $out/build.ninja ]] ||
    cmake -S "$root" -B "$out" -G Ninja --toolchain "$root/packaging/windows/toolchain.cmake" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
  cmake --build "$out" --parallel "$(nproc)" --target "$@"
}

if (($# == 0)); then
  build_libraries
  cross_build downloads
  ls "$root"/build/kindred-*-windows.*
elif [[ $1 == libraries ]]; then
  build_libraries
elif [[ $1 == test ]]; then
  install_packages build windows wine
  "$root/packaging/windows/libraries.sh" --for-tests
  build kindred # Linux's, to compare with
  cross_build downloads tests
  xvfb-run --auto-servernum --server-args='-noreset -screen 0 1024x768x24' "$root/tests/windows/with_wine.sh" \
    ctest --test-dir "$out" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
else
  echo "Usage: tools/windows.sh [libraries | test [CTEST-ARGUMENTS]]" >&2
  exit 2
fi
