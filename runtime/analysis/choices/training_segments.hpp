#pragma once

#include "runtime/analysis/choices/tests_taken.hpp"

namespace kindred {

// The training responses in the settings' number of successive parts of equal length; none if there are no such
// responses. Each trial knows only the feedback before it, and is left out until that has covered every category.
std::vector<TestTaken> training_segments(const Participant& participant, const AnalysisSettings& settings);

}  // namespace kindred
