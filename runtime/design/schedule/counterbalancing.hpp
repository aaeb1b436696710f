#pragma once

#include "runtime/design/schedule/study.hpp"

namespace kindred {

// Gives `schedule` the phases, labels and feature names of its `number_in_cell`, and records them. Returns how that
// participant's items look.
FeatureMapping counterbalance(const Study& study, Schedule& schedule);

}  // namespace kindred
