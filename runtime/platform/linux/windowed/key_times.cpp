#include "runtime/platform/key_times.hpp"

#include <SDL_events.h>
#include <SDL_syswm.h>

#include <algorithm>

namespace kindred {

void ask_for_key_stamps() { SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE); }

std::optional<std::uint32_t> key_stamp(const SDL_SysWMEvent& event) {
  if (event.msg->subsystem != SDL_SYSWM_X11) return std::nullopt;
  const XEvent& x11 = event.msg->msg.x11.event;
  if (x11.type == KeyPress) return x11.xkey.time;
  if (x11.type == ButtonPress || x11.type == ButtonRelease) return x11.xbutton.time;
  return std::nullopt;
}

// The X server stamps keys by CLOCK_MONOTONIC, which is the steady clock.
std::optional<std::chrono::steady_clock::time_point> time_of_stamp(std::uint32_t stamp,
                                                                   std::chrono::steady_clock::time_point now) {
  using namespace std::chrono_literals;
  const auto whole_now = std::chrono::floor<std::chrono::milliseconds>(now);
  // Unsigned, so that it stays right when the stamp wraps round after 49 days.
  const std::chrono::milliseconds age(static_cast<std::uint32_t>(whole_now.time_since_epoch().count() - stamp));
  if (age > 1min) return std::nullopt;
  // The stamp is rounded down, so the key fell within the millisecond that follows it. If the event was here about as
  // soon as that, its arrival says where; otherwise the middle is the best estimate.
  const std::chrono::steady_clock::time_point earliest = whole_now - age;
  return now < earliest + 1200us ? std::min(now, earliest + 1ms) : earliest + 500us;
}

}  // namespace kindred
