#include "runtime/display/window/flip_timer.hpp"

namespace kindred {

TimedFlip timed_flip(const FlipDriver& driver, const Clock& clock) {
  // A driver gives the start of the frame's first line, and may say so during the blank before it.
  constexpr Seconds longest_blank = 0.003;
  const Seconds asked = clock.now();
  driver.present();
  const std::optional<Seconds> report = driver.await_report();
  if (!report) driver.read_back();
  const Seconds now = clock.now();
  // A time outside the wait is another frame's, or from another clock.
  if (report && *report >= asked && *report <= now + longest_blank) return {*report, true};
  return {now, false};
}

}  // namespace kindred
