#pragma once

#include "runtime/design/schedule/schedule.hpp"
#include "runtime/session/devices.hpp"

namespace kindred {

struct SessionOptions {
  bool pilot = false;                  // marked on every screen, and heeds the keys that skip
  std::optional<std::string> resumed;  // the date in UTC, if `state` comes from an earlier run of the program
};

// Runs the schedule from `state.next_step`, applying each record to `state` as it goes to the journal.
// Returns true with the thanks on the screen, or false if the experimenter quit first. Either way, all is synced:
// it throws only if the experimenter quits while the journal cannot be saved.
bool run_session(const Schedule& schedule, SessionState& state, const Devices& devices,
                 const SessionOptions& options = {});

}  // namespace kindred
