#!/usr/bin/env bash
# Fuzzes the config, map, table, workbook and journal readers side by side, with sanitizers: tools/fuzz.sh [SECONDS [READER...]]
# Logs, and any input that found a fault, are left in build-fuzz.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"
seconds=${1:-600}
readers=("${@:2}")
((${#readers[@]} > 0)) || readers=(config map table workbook journal)

install_packages build test fuzz
build kindred
cmake -B build-fuzz -G Ninja --compile-no-warning-as-error -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Fuzz \
  -DCMAKE_CXX_FLAGS="-w -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS -DHWY_COMPILE_ONLY_SCALAR -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all" >&2
cmake --build build-fuzz --parallel "$(nproc)" --target kindred_fuzz >&2

seeds=build-fuzz/seeds
rm -rf "$seeds"
mkdir -p "$seeds"/{config,map,table,workbook,journal}
cp configs/{demo,five-four,shepard}.json "$seeds/config"
build/kindred simulate configs/demo.json --participants 1 --model guess --seed 1 --data "$seeds/data" >/dev/null 2>&1
build/kindred export "$seeds/data" --out "$seeds/export" >/dev/null 2>&1
head -n 30 "$seeds"/data/demo/*/journal.jsonl >"$seeds/journal/demo"
head -n 12 "$seeds/export/trials.csv" >"$seeds/table/export"
printf 'participant;phase;stimulus;category;response;count\n1;training;01;A;;\n1;training;10;B;;\n1;categorization;11;;A;2,5\n' >"$seeds/table/plain"
printf '%s\f%s' "$(<configs/maps/basel.json)" $'subj_id;trial;block;stim;true_cat;response;time\n6;1;training;21;0;1;9\n6;2;training;12;1;NA;8\n6;3;test;22;NA;0;7\n' >"$seeds/map/basel"
printf '%s\f%s' '{"columns": ["n", "c", "r"], "participant": {"file": "*-{}"}, "phase": {"value": "recognition"}, "category": "c",
  "features": {"name": {"column": "n", "pattern": "*/{}.png"}, "items": {"a": "01", "b": [1, 0]}}, "response": {"column": "r", "values": {"y": "old"}, "missed": [0]},
  "training": {"where": {"r": ["y", 0]}}, "prototypes": {"items": {"A": ["01"], "B": ["10"]}}}' $'s/a.png,A,y\ns/b.png,B,0\n' >"$seeds/map/names"

for folder in tests/cases/*/; do
  name=$(basename "$folder")
  for data in "$folder"data.{csv,txt}; do
    [[ -f $data ]] || continue
    head -c 1500 "$data" >"$seeds/table/$name"
    [[ ! -f $folder/map.json ]] || printf '%s\f%s\f%s' "$(sed 's/"[a-z_{}]*\.csv"/"kindred-fuzz-items"/' "$folder/map.json")" \
      "$(head -n 30 "$data")" "$(find "$folder" -name 'coords.csv' -exec cat {} + -o -name 'order_7.csv' -exec cat {} +)" >"$seeds/map/$name"
  done
done
printf '[{"subject": 1, "task": "train", "stim": "a/01.png", "category": "A", "response": "f", "correct": true}]' >"$seeds/table/json"
printf ' id   phase  x  y  cat resp\n  1  train 0.5 1  A  A\n  1  test  2 1  B  A\nEND OF FILE' >"$seeds/table/spaces"
for book in tests/runtime/storage/import/*.xlsx tests/cases/*/*.xlsx; do
  seed=$seeds/workbook/$(basename "$(dirname "$book")")
  cp "$book" "$seed.xlsx"
  unzip -Z1 "$book" | grep -E 'rels|workbook|sheet|Strings' | while read -r part; do
    printf '%s\n%s\f' "$part" "$(unzip -p "$book" "$part" | sed 's/<?xml[^>]*>//')"
  done >"$seed"
done

runs=()
for reader in "${readers[@]}"; do
  mkdir -p "build-fuzz/corpus/$reader"
  KINDRED_READER=$reader build-fuzz/bin/kindred_fuzz "build-fuzz/corpus/$reader" "$seeds/$reader" -max_total_time="$seconds" \
    -timeout=60 -artifact_prefix="build-fuzz/$reader-" >"build-fuzz/$reader.log" 2>&1 &
  runs+=($!)
done
status=0
for run in "${runs[@]}"; do wait "$run" || status=1; done
for reader in "${readers[@]}"; do echo "$reader: $(tail -n 1 "build-fuzz/$reader.log")"; done
exit "$status"
