#pragma once

#include <vector>

#include "runtime/design/schedule.hpp"
#include "runtime/session/records.hpp"
#include "runtime/storage/trials.hpp"

namespace kindred {

// A session's finished trials, with the columns that exports carry.
std::vector<Trial> trials_of(const Schedule& schedule, const SessionState& state);

}  // namespace kindred
