#pragma once

#include <cstdint>
#include <optional>

struct SDL_SysWMEvent;

namespace kindred {

// The X server's time in milliseconds, if this is its event for a key press or a click.
// It has a file of its own because Xlib defines Display, Screen and KeyPress for itself.
std::optional<std::uint32_t> x11_key_stamp(const SDL_SysWMEvent& event);

}  // namespace kindred
