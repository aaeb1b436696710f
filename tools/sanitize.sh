#!/usr/bin/env bash
# Runs the tests under sanitizers: tools/sanitize.sh address|thread [CTEST ARGUMENTS]
# "address" includes leaks and undefined behaviour. Reports, those of the program that the tests start too, are printed last.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"
case ${1:-} in
address) sanitizers=address,undefined ;;
thread) sanitizers=thread ;;
*) echo "Usage: tools/sanitize.sh address|thread [CTEST ARGUMENTS]" >&2 && exit 2 ;;
esac
folder=$root/build-$1

install_packages build test fuzz
# Instrumented code is slow to compile, so only the models are optimised, and only for this PC.
cmake -B "$folder" -G Ninja --compile-no-warning-as-error -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Sanitize \
  -DCMAKE_CXX_FLAGS="-w -march=native -DHWY_COMPILE_ONLY_STATIC -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=$sanitizers -fno-sanitize-recover=all" >&2
cmake --build "$folder" --parallel "$(nproc)" --target tests >&2

rm -rf "$folder/reports"
mkdir "$folder/reports"
log=log_path=$folder/reports/report
export LSAN_OPTIONS=suppressions=$root/tools/leaks_of_libraries.txt:print_suppressions=0
export ASAN_OPTIONS=$log UBSAN_OPTIONS=$log:print_stacktrace=1 TSAN_OPTIONS=$log
# The software graphics driver is not instrumented, so its own threads would seem to race.
export LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true
status=0
ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}" || status=$?
for report in "$folder"/reports/*; do
  [[ ! -e $report ]] || { cat "$report" && status=1; }
done
exit "$status"
