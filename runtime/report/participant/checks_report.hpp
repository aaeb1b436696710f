#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// Cross-fitting, the bootstrap, held-out prediction and the Bayes factor; nothing for a test without checks.
void add_checks(Document& document, const PhaseResult& test, const AnalysisSettings& settings);

}  // namespace kindred::report
