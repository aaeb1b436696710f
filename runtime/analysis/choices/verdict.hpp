#pragma once

#include "runtime/analysis/choices/choice_analysis.hpp"

namespace kindred {

// The strategies among which a verdict on this test decides, in the order of Verdict::candidates.
std::vector<std::string> candidate_names(const TestTaken& test, const AnalysisSettings& settings);

// Gives the result its verdict, and its models their posterior parameters. Needs whole counts.
void add_verdict(PhaseResult& result, const TestTaken& test, models::StreamKey key, const AnalysisContext& context);

}  // namespace kindred
