#pragma once

#include "runtime/analysis/choices/choice_analysis.hpp"

namespace kindred {

// Fits every model to one of judged_tests(), splits its error into bias and variability, and looks for the source of
// the variability.
JudgmentResult analyze_judgments(const Participant& participant, const TestTaken& test, const AnalysisContext& context);

}  // namespace kindred
