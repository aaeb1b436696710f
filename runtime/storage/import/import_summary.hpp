#pragma once

#include "runtime/data/trials.hpp"

namespace kindred {

// What was understood, for the user to check: people, trials by phase, missed trials, training items and prototypes.
std::string import_summary(const Dataset& data);

}  // namespace kindred
