#!/usr/bin/env bash
# Checks the format of all C++, then lints it and the shell scripts. With arguments, lints only those C++ files.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_packages build test lint
build build.ninja
files() { git ls-files --cached --others --exclude-standard "$@"; }
files '*.cpp' '*.hpp' | xargs clang-format-19 --dry-run --Werror
files '*.sh' .ci/run | xargs shellcheck --external-sources

# A file is linted again only when it, a header of ours that it reaches, the linter or its settings have changed.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kindred-lint
settings=$({ clang-tidy-19 --version && files '*.clang-tidy' | xargs cat; } | sha256sum)
mkdir -p "$cache"
export cache settings
tidy() {
  local input key
  key=$({
    echo "$settings"
    for input in $(g++ -std=c++20 -MM -MG -nostdinc -I. "$1" 2>/dev/null); do
      [[ ! -f $input ]] || sha256sum "$input"
    done
    sha256sum "$1"
  } | sha256sum | cut -d' ' -f1)
  [[ ! -e $cache/$key ]] || return 0
  clang-tidy-19 -p build --quiet --extra-arg=-fno-caret-diagnostics "$1" && touch "$cache/$key"
}
export -f tidy
if (($# > 0)); then printf '%s\n' "$@"; else files '*.cpp'; fi | xargs -P "$(nproc)" -I{} bash -c 'tidy "$@"' _ {}
echo "Format and lint are clean."
