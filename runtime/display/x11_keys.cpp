#include "runtime/display/x11_keys.hpp"

#include <SDL_events.h>
#include <SDL_syswm.h>

namespace kindred {

std::optional<std::uint32_t> x11_key_stamp(const SDL_SysWMEvent& event) {
  if (event.msg->subsystem != SDL_SYSWM_X11 || event.msg->msg.x11.event.type != KeyPress) return std::nullopt;
  return event.msg->msg.x11.event.xkey.time;
}

}  // namespace kindred
