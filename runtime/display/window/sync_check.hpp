#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "runtime/session/devices.hpp"

namespace kindred {

struct SyncResult {
  Seconds period = 0;  // the mean interval between flips that were on time
  Seconds sd = 0;      // of those intervals
  std::size_t flips = 0;
  std::size_t dropped = 0;  // intervals of more than 1.2 periods
  std::string fault;        // why the flips are not locked to the display; empty if they are
};

// Finds out whether flips wait for the display, by timing them. `flip` returns the time at which one had finished, and
// `pause` spends time between two. `nominal_rate` is what the system says, in Hz, or 0.
SyncResult test_sync(const std::function<Seconds()>& flip, const std::function<void(Seconds)>& pause,
                     double nominal_rate, std::size_t flips);

}  // namespace kindred
