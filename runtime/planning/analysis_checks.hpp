#pragma once

#include "runtime/design/schedule/study.hpp"

namespace kindred {

// Throws InputError if the study's analysis settings could not be used on its own tests.
void check_analysis(const Study& study);
// The part of that without which an adaptive test could not even be run.
void check_adaptive_tests(const Study& study);

}  // namespace kindred
