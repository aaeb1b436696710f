#pragma once

#include <functional>

#include "runtime/design/schedule/schedule.hpp"
#include "runtime/session/devices.hpp"

namespace kindred {

class ItemChooser;

struct SessionOptions {
  bool pilot = false;                  // marked on every screen, and heeds the keys that skip
  std::optional<std::string> resumed;  // the date in UTC, if `state` comes from an earlier run of the program
  std::optional<VisitStart> visit;     // begins the one that `state` is waiting for
  std::function<std::string()> date;   // in UTC, for the end of a visit
  ItemChooser* chooser = nullptr;      // which an adaptive test needs
  bool looks_ahead = true;             // a model in the chair gains nothing by it
  std::string id;                      // shown on resuming, so that nobody goes on with another's session
};

// Runs the schedule from `state.next_step`, applying each record to `state` as it goes to the journal.
// Returns true with the thanks, or the end of a visit, on the screen, or false if the experimenter quit first. Either
// way, all is synced: it throws only if the experimenter quits while the journal cannot be saved.
bool run_session(const Schedule& schedule, SessionState& state, const Devices& devices,
                 const SessionOptions& options = {});

// Shows a consent_schedule, and keeps nothing. Whether the person agreed; nothing if the experimenter quit first.
std::optional<bool> ask_for_consent(const Schedule& schedule, Clock& clock, Display& display, Input& input, bool pilot);

}  // namespace kindred
