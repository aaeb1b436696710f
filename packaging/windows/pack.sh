#!/usr/bin/env bash
# Run in the build folder, with Kindred's version: makes the zip and the installer there.
set -euo pipefail
here=$(dirname "$0")
download=$PWD/kindred-$1-windows
files=$PWD/staged/Kindred

rm -rf staged
cmake --install . --strip --prefix "$files" >/dev/null
"$here/manual.sh" "$files/share/kindred"
cmake -E chdir staged cmake -E tar cf "$download.zip" --format=zip Kindred

# shellcheck disable=SC2016  # the installer fills in $INSTDIR
find "$files" -depth -type d -printf 'RMDir "$INSTDIR/%P"\n' -o -printf 'Delete "$INSTDIR/%P"\n' |
  sed 's|/|\\|g' >staged/removals.nsh
makensis -V2 -WX -DVERSION="$1" -DFILES="$files" -DREMOVALS="$PWD/staged/removals.nsh" -DICON="$PWD/resources/kindred.ico" \
  -DOUTPUT="$download-setup.exe" "$here/installer.nsi"
