#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// Each test's strategy shares, corrected for mislabelling, and the rates behind that; nothing without checks.
void add_corrected_shares(Document& document, const StudyResult& study);

}  // namespace kindred::report
