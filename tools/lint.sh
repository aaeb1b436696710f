#!/usr/bin/env bash
# Checks the format of all C++, then lints it and the shell and R scripts. An argument, such as "design", picks the folders to lint.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_packages build test lint
build build.ninja
files() { git ls-files --cached --others --exclude-standard "$@"; }
files '*.cpp' '*.hpp' | xargs clang-format-22 --dry-run --Werror
files '*.sh' '*.bash' .ci/run packaging/linux/add-to-menu | xargs shellcheck --external-sources
files '*.R' | xargs Rscript -e 'rules <- lintr::linters_with_defaults(line_length_linter = lintr::line_length_linter(120))
  found <- unlist(lapply(commandArgs(TRUE), lintr::lint, linters = rules), recursive = FALSE)
  for (fault in found) print(fault)
  quit(status = length(found) > 0)'

# A unit is linted again only when a file of ours that it reaches, the linter or its settings have changed.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kindred-lint
settings=$({ clang-tidy-22 --version && cat .clang-tidy; } | sha256sum)
mkdir -p "$cache"
export cache settings
tidy() {
  local input key
  key=$({
    echo "$settings"
    for input in $(g++ -std=c++20 -MM -MG -nostdinc -I. "$1" 2>/dev/null); do
      [[ ! -f $input || $input != *.[ch]pp ]] || sha256sum <"$input"
    done
    [[ $1 != *.cpp ]] || sha256sum <"$1"
  } | sha256sum | cut -d' ' -f1)
  [[ ! -e $cache/$key ]] || return 0
  # Compiler warnings are left to the build.
  clang-tidy-22 -p build --quiet --extra-arg=-fno-caret-diagnostics --extra-arg=-w "$1" && touch "$cache/$key"
}
export -f tidy
jq -r '.[].file' build/compile_commands.json | grep -E "${1:-.}" | xargs -P "$(nproc)" -I{} bash -c 'tidy "$@"' _ {}
echo "Format and lint are clean."
