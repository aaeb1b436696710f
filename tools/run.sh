#!/usr/bin/env bash
# Builds Kindred and opens the demo experiment. Arguments, if any, go to kindred instead.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages build
build kindred
kindred=$root/build/kindred
demo=$root/configs/demo.json

if (($# > 0)); then
  exec "$kindred" "$@"
elif [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
  exec "$kindred" run "$demo" --participant "demo-$(date +%Y%m%d-%H%M%S)" --windowed
fi

echo "There is no display, so simulated participants will take the demo instead." >&2
folder=$(mktemp -d "$root/build/demo-XXXX")
"$kindred" simulate "$demo" --participants 6 --model prototype --data "$folder/data" >&2
"$kindred" analyze "$folder/data" --out "$folder/results" >&2
echo "Their report is $folder/results/report.html"
