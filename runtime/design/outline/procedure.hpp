#pragma once

#include "runtime/design/schedule/schedule.hpp"

namespace kindred {

// How long a session takes at a typical pace of answering and reading.
inline constexpr double seconds_to_answer = 1.5;
inline constexpr double seconds_to_rate = 3;
inline constexpr double seconds_to_read = 10;
double expected_seconds(const Schedule& schedule);

// "stimulus, self-paced answer, feedback for 1 s"
std::string describe_trial(const Phase& phase);

struct PhaseOutline {
  std::size_t trials = 0;
  int blocks = 0;
  double seconds = 0;
  bool jittered = false;
  bool in_scanner = false;
  bool to_criterion = false;
};
// One for each of the schedule's phases.
std::vector<PhaseOutline> outline_of(const Schedule& schedule);

// For a paper: a sentence on each of one task's phases, and one on any counterbalancing.
std::string procedure_of(const Schedule& schedule, std::size_t task);

}  // namespace kindred
