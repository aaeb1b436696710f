#!/usr/bin/env bash
# Cross-builds Kindred for Windows, and makes its installer and its zip in build/windows.
# `tools/windows.sh test` builds the tests and runs them under Wine instead. Further arguments go to ctest.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/kindred-windows
export KINDRED_WINDOWS_PREFIX=$cache/libraries CCACHE_BASEDIR=$root
out=$root/build/windows

cross_build() {
  [[ -f $out/build.ninja ]] ||
    cmake -S "$root" -B "$out" -G Ninja --toolchain "$root/packaging/windows/toolchain.cmake" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
  cmake --build "$out" --parallel "$(nproc)" --target "$@"
}

if (($# == 0)); then
  install_packages windows
  "$root/packaging/windows/libraries.sh"
  cross_build downloads
  ls "$out"/kindred-*-windows*
elif [[ $1 == test ]]; then
  install_packages windows wine
  "$root/packaging/windows/libraries.sh" --for-tests
  cross_build tests kindred launcher
  # Wine names files in the locale's encoding, and would offer to download .NET and a browser.
  export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
  unset DISPLAY WAYLAND_DISPLAY
  wine wineboot --init
  ctest --test-dir "$out" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
else
  echo "Usage: tools/windows.sh [test [CTEST-ARGUMENTS]]" >&2
  exit 2
fi
