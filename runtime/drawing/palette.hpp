#pragma once

#include <SDL.h>

#include <optional>

// The colours of the participant's screens.
namespace kindred {

inline constexpr SDL_Color screen_background{0xF4, 0xF5, 0xF7, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color screen_ink{0x1C, 0x25, 0x30, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color muted_ink{0x4A, 0x55, 0x62, SDL_ALPHA_OPAQUE};

inline SDL_Color background_of(std::optional<Uint8> grey) {
  return grey ? SDL_Color{*grey, *grey, *grey, SDL_ALPHA_OPAQUE} : screen_background;
}

}  // namespace kindred
