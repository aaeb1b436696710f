# shellcheck shell=bash
# Shared by run.sh, test.sh and lint.sh. All of it writes to standard error, leaving standard output to kindred.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages STEP...: installs whatever those steps need from tools/packages.txt and this machine lacks.
install_packages() {
  local step package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "This is not a Debian system: install the equivalents of the packages in tools/packages.txt." >&2
    return
  fi
  while read -r step package; do
    if [[ " $* " == *" $step "* && $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done <"$root/tools/packages.txt"
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build TARGET...: configures if need be, then builds.
build() {
  export CCACHE_BASEDIR=$root
  if [[ ! -f $root/build/build.ninja ]]; then
    cmake -S "$root" -B "$root/build" -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache >&2
  fi
  cmake --build "$root/build" --parallel "$(nproc)" --target "$@" >&2
}
