#include "runtime/display/window/photodiode_check.hpp"

namespace kindred {
namespace {

constexpr std::size_t flashes_checked = 40;
constexpr std::size_t flashes_before_giving_up = 5;
constexpr Seconds flash_length = 0.2;  // and so the longest delay that can be measured

std::size_t signals_until(const PhotodiodeRig& rig, Seconds deadline) {
  std::size_t count = 0;
  while (rig.await_signal(deadline)) ++count;
  return count;
}

}  // namespace

PhotodiodeResult test_photodiode(const PhotodiodeRig& rig) {
  PhotodiodeResult result;
  while (result.flashes < (result.delays.empty() ? flashes_before_giving_up : flashes_checked)) {
    const Seconds dark = rig.show_patch(false);
    signals_until(rig, dark + flash_length);  // a sensor may signal the dark too
    // Flips are asked for at every point within a frame, as a participant's keys make them.
    const Seconds stagger = 0.0037 * static_cast<double>(result.flashes % 9);
    result.stray_signals += signals_until(rig, dark + 1.5 * flash_length + stagger);
    const Seconds lit = rig.show_patch(true);
    ++result.flashes;
    if (const std::optional<Seconds> seen = rig.await_signal(lit + flash_length)) result.delays.push_back(*seen - lit);
    signals_until(rig, lit + flash_length);
  }
  rig.show_patch(false);
  return result;
}

}  // namespace kindred
