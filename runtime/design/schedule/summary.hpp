#pragma once

#include <string>

#include "runtime/design/schedule/study.hpp"

namespace kindred {

// How long a session takes at a typical pace of answering and reading.
double expected_seconds(const Schedule& schedule);

// For a researcher to read: the stimuli, each phase's course, and each cell's trials and length.
std::string summary_of(const Study& study);

}  // namespace kindred
