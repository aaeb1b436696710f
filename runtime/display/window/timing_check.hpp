#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/display/window/participant_window.hpp"
#include "runtime/display/window/photodiode_check.hpp"
#include "runtime/display/window/sync_check.hpp"

namespace kindred {

struct TimingCheck {
  std::vector<std::string> displays;
  DisplayDescription display;
  SyncResult sync;
  std::vector<Seconds> wait_errors;  // how much too late each timed wait ended
  std::vector<Seconds> key_delays;   // from each key's own time to its arrival in Kindred
  std::size_t unstamped_keys = 0;    // that came with no time of their own
  std::optional<PhotodiodeResult> photodiode;
  std::string photodiode_port;  // empty for a sensor that presses a key
};

// Takes over the profile's display for some seconds, and asks for key presses.
TimingCheck measure_timing(const PcProfile& profile, bool with_photodiode);

}  // namespace kindred
