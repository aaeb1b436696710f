#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "runtime/session/devices.hpp"

namespace kindred {

struct PhotodiodeRig {
  std::function<Seconds(bool lit)> show_patch;  // returns the time of the flip
  // The time of the sensor's next signal; nothing once the deadline has passed.
  std::function<std::optional<Seconds>(Seconds deadline)> await_signal;
};

struct PhotodiodeResult {
  std::size_t flashes = 0;
  std::vector<Seconds> delays;    // from the flip to the signal, for each flash that was seen
  std::size_t stray_signals = 0;  // while the patch had long been dark
};

// Flashes the patch, and times the sensor against each flip. It gives up early if the sensor sees nothing.
PhotodiodeResult test_photodiode(const PhotodiodeRig& rig);

}  // namespace kindred
