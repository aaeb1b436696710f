#pragma once

#include "runtime/planning/recovery.hpp"

namespace kindred {

// How well simulated people's strategies and parameters come back from a study's own test.
struct OwnRecovery {
  std::string task;
  std::string test;
  Recovery found;
};

// For each task, of its last categorization test or else its last recognition test. It needs five people with verdicts
// on fixed items.
std::vector<OwnRecovery> own_recovery(const StudyResult& study, const Progress& progress);

}  // namespace kindred
