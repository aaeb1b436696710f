#!/bin/sh
# Has a browser draw each line of forms.txt into forms.png, ten to a row. svg_test.cpp compares Kindred's pictures with it.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
page="<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' viewBox='0 0 100 100'>"
count=0
echo '<body style="margin:0;width:1000px;background:#c4c4c4">' >"$work/sheet.html"
while read -r form; do
  case $form in
    *'</svg>') printf '%s' "$form" ;;
    *) printf '%s' "$page$form</svg>" ;;
  esac >"$work/$count.svg"
  echo "<img src=$count.svg width=100 height=100 style=float:left>" >>"$work/sheet.html"
  count=$((count + 1))
done <forms.txt
chromium --headless --no-sandbox --hide-scrollbars --user-data-dir="$work/profile" --force-color-profile=srgb \
  --window-size="1000,$((count * 10 + 300))" --screenshot="$PWD/forms.png" "file://$work/sheet.html"
