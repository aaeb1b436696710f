#pragma once

#include <string>

#include "runtime/analysis/results.hpp"

namespace kindred::testing {

// Four named features, prototypes 1111 (A) and 0000 (B), two training blocks and both tests, with a missed trial.
Participant example_participant(std::string id);

// That participant with made-up fits: "prototype" in categorization and "chance" in recognition.
ParticipantResult example_result(std::string id);

}  // namespace kindred::testing
