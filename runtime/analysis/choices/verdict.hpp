#pragma once

#include "runtime/analysis/choices/choice_analysis.hpp"

namespace kindred {

// The strategies among which a verdict on this task decides, in the order of Verdict::candidates.
std::vector<std::string> candidate_names(models::Task task, const AnalysisSettings& settings);

// Gives the result its verdict, and its first two models their posterior parameters. Needs two models and whole counts.
void add_verdict(PhaseResult& result, const TestTaken& test, models::StreamKey key, const AnalysisContext& context);

}  // namespace kindred
