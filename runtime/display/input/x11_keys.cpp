#include "runtime/display/input/x11_keys.hpp"

#include <SDL_events.h>
#include <SDL_syswm.h>

namespace kindred {

std::optional<std::uint32_t> x11_key_stamp(const SDL_SysWMEvent& event) {
  if (event.msg->subsystem != SDL_SYSWM_X11) return std::nullopt;
  const XEvent& x11 = event.msg->msg.x11.event;
  if (x11.type == KeyPress) return x11.xkey.time;
  if (x11.type == ButtonPress || x11.type == ButtonRelease) return x11.xbutton.time;
  return std::nullopt;
}

}  // namespace kindred
