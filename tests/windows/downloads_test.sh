#!/usr/bin/env bash
# Uses the installer and the zip as a lab would. with_wine.sh runs this, on a virtual display.
# Arguments: the downloads' path without its ending, and Linux's program to compare with.
set -Eeuo pipefail
download=$1
linux=$2
here=$(cd "$(dirname "$0")" && pwd)
drives=${WINEPREFIX:?}/dosdevices
work=$WINEPREFIX/lab
mkdir "$work"
cd "$work"
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR
trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT

# eventually COMMAND...: tries it until it succeeds.
eventually() {
  local deadline=$((SECONDS + 300))
  until "$@"; do
    ((SECONDS < deadline)) || { echo "Gave up waiting for: $*" >&2 && return 1; }
    sleep 0.1
  done
}

folder_in() { winepath --unix "$(wine cmd /c echo "%$1%" | tr -d '\r')"; }
settings=$(folder_in LOCALAPPDATA)
installed=$settings/Programs/Kindred
start_menu=$(folder_in APPDATA)/Microsoft/Windows/Start\ Menu/Programs

echo "The installer gives the program, its manual, its licences and the Start menu's entries"
wine "$download.exe" /S
ls "$installed"/{Kindred.exe,Licences.txt,share/kindred/docs/installing.html} "$start_menu"/Kindred{,\ manual}.lnk

echo "A seed gives the same session on both systems, and each reads the other's and finds the same fits"
data="Zoë's 参加者"
for study in demo seitz-ii; do
  wine "$installed/bin/kindred.exe" simulate $study --participants 1 --model exemplar --seed 1 --data "$data/windows"
  "$linux" simulate $study --participants 1 --model exemplar --seed 1 --data "$data/linux"
  for system in windows linux; do
    jq 'if .serial == 0 then .schedule // error else . end' "$data/$system/$study"/*/journal.jsonl >$system.json
  done
  diff windows.json linux.json
done
wine "$installed/bin/kindred.exe" analyze "$data/linux/demo" --permutations 20 --simulations 5 --out on-windows
"$linux" analyze "$data/windows/demo" --permutations 20 --simulations 5 --out on-linux
likelihoods() { awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next } { print $column["nll"] }' "$1/fits.csv"; }
paste <(likelihoods on-windows) <(likelihoods on-linux) |
  jq --slurp --exit-status 'length > 0 and ([range(0; length; 2) as $i | .[$i] - .[$i + 1] | fabs] | max < 1e-6)'

echo "The uninstaller leaves nothing but what the user saved there"
echo mine >"$installed/study.json"
wine "$installed/Uninstall.exe" /S
is_uninstalled() { [[ $(ls -A "$installed") == study.json && -z $(find "$start_menu" -name 'Kindred*') ]]; }
eventually is_uninstalled

echo "From a memory stick, a session is played, killed, resumed and reported, with event codes and network shares"
mkdir -p "stick/Clé USB" "$drives"/unc/server/{data,backups} "$settings/kindred"
ln -s "$work/stick" "$drives/s:"
cmake -E chdir "stick/Clé USB" cmake -E tar xf "$download.zip"
cp "$here/short-study.json" stick/
printf %s '{"serial-port": "COM12", "backup-folder": "\\\\server\\backups"}' >"$settings/kindred/pc.json"
socat -u PTY,rawer,link="$work/port" CREATE:codes &
eventually test -e port
ln -sfn "$(readlink port)" "$drives/com12"

run=(wine 'S:\Clé USB\Kindred\bin\kindred.exe' run 'S:\short-study.json' --participant Zoë --data '\\server\data\Étude 1')
records() { find "$drives/unc/server/data" -name journal.jsonl -exec cat {} + | jq --raw-input 'fromjson?' | jq --slurp "$@"; }
# press_until COMMAND...: the display has no window manager to give the focus.
press_until() {
  "$@" && return
  xdotool search --onlyvisible --name '^Kindred$' windowfocus 2>/dev/null && xdotool key Return space f
  return 1
}
has_trials() { (($(records 'map(select(.type == "trial")) | length') >= $1)); }
has_backup() { compgen -G "$drives/unc/server/backups/short/*/report.html"; }

"${run[@]}" &
eventually press_until has_trials 3
kill -KILL $!
wait $! || true
"${run[@]}" --resume &
eventually press_until has_backup
xdotool key ctrl+shift+q
wait $!

cmp "$drives"/unc/server/{"data/Étude 1",backups}/short/*/journal.jsonl
# The kill may have cut a trial short after its answer.
records --exit-status 'map(select(.type == "trial" or .type == "outcome") | .step) | unique | length == 24'
# The kill may have come between a code and its record, so only those since are compared.
records '.[map(.type) | index("resume"):][] | select(.type == "code") | .code' >journalled
[[ -s journalled ]]
od --address-radix=n --output-duplicates --format=u1 codes | jq . | tail --lines "$(wc -l <journalled)" | diff - journalled
