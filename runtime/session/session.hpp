#pragma once

#include "runtime/design/schedule.hpp"
#include "runtime/session/devices.hpp"

namespace kindred {

// Runs the schedule from `state.next_step`, applying each record to `state` as it goes to the journal.
// Returns true with the thanks on the screen, or false if the experimenter quit first. Either way, all is synced.
bool run_session(const Schedule& schedule, SessionState& state, const Devices& devices);

}  // namespace kindred
