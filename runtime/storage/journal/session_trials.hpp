#pragma once

#include <string_view>
#include <vector>

#include "runtime/data/trials.hpp"
#include "runtime/design/schedule/schedule.hpp"
#include "runtime/session/records.hpp"

namespace kindred {

// The detail that is "1" where an item was shown with its label, so that no response is no miss.
inline constexpr std::string_view observed_column = "observed";

// The finished trials of one of a session's tasks, with the columns that exports carry. Practice is left out, so that
// no analysis can see it.
std::vector<Trial> trials_of(const Schedule& schedule, const SessionState& state, std::size_t task = 0,
                             TrialColumns columns = TrialColumns::all);

}  // namespace kindred
