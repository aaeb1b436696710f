#pragma once

#include <functional>
#include <optional>

#include "runtime/session/devices.hpp"

namespace kindred {

// Presenting a frame only queues it. These are the ways to learn when it was shown.
struct FlipDriver {
  std::function<void()> present;
  // Waits until every queued frame is up, and gives the driver's time for the last. Nothing where it cannot.
  std::function<std::optional<Seconds>()> await_report;
  // Draws a point and reads it back. That waits for the flip only in a driver with no spare buffer.
  std::function<void()> read_back;
};

struct TimedFlip {
  Seconds time = 0;
  bool reported = false;  // the time is the driver's own
};

TimedFlip timed_flip(const FlipDriver& driver, const Clock& clock);

}  // namespace kindred
