#!/usr/bin/env bash
# Builds and runs every test. Arguments go to ctest: `tools/test.sh -R design` runs one suite.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

install_packages build test
build tests
ctest --test-dir "$root/build" --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
# CTest hides what passing suites print, and a skipped test must not look like a passed one.
awk '/^[0-9]+.[0-9]+ Test: / { suite = $3 } /test cases:/ && $(NF - 1) > 0 { print "Skipped in " suite ": " $(NF - 1) }' \
  "$root/build/Testing/Temporary/LastTest.log"
