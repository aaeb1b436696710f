#pragma once

#include "runtime/analysis/tests_taken.hpp"

namespace kindred {

// The training responses in `count` successive parts of equal length; none if there are no such responses. Each trial
// knows only the feedback before it, and is left out until that has covered every category.
std::vector<TestTaken> training_segments(const Participant& participant, std::size_t count);

}  // namespace kindred
