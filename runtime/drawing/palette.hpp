#pragma once

#include <SDL.h>

#include <algorithm>
#include <cmath>
#include <optional>

// The colours of the participant's screens.
namespace kindred {

inline constexpr SDL_Color screen_background{0xF4, 0xF5, 0xF7, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color screen_ink{0x1C, 0x25, 0x30, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color muted_ink{0x4A, 0x55, 0x62, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color chosen_blue{0x0B, 0x5C, 0xC4, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color right_green{0x00, 0x75, 0x55, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color wrong_red{0xB8, 0x43, 0x00, SDL_ALPHA_OPAQUE};

inline SDL_Color colour_of(Uint32 rgb) {
  return {static_cast<Uint8>(rgb >> 16), static_cast<Uint8>(rgb >> 8), static_cast<Uint8>(rgb), SDL_ALPHA_OPAQUE};
}

// The grey that the stimuli need, or else the study's own colour.
inline SDL_Color background_of(std::optional<Uint8> grey, std::optional<Uint32> chosen = {}) {
  if (grey) return {*grey, *grey, *grey, SDL_ALPHA_OPAQUE};
  return chosen ? colour_of(*chosen) : screen_background;
}

// From 0 to 1, of a level of sRGB from 0 to 255.
inline double linear_light(double level) {
  const double share = level / 255;
  return share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4);
}

// As WCAG 2 defines it: from 1 to 21.
inline double contrast_ratio(SDL_Color one, SDL_Color other) {
  const auto light = [](SDL_Color colour) {
    return 0.05 + 0.2126 * linear_light(colour.r) + 0.7152 * linear_light(colour.g) + 0.0722 * linear_light(colour.b);
  };
  return std::max(light(one) / light(other), light(other) / light(one));
}

// One of the inks above, moved towards white or black until it is easy to read on a study's own background.
inline SDL_Color legible(SDL_Color ink, std::optional<Uint32> background) {
  if (!background) return ink;
  constexpr double enough = 7;
  const SDL_Color ground = colour_of(*background);
  const int goal = contrast_ratio(colour_of(0xFFFFFF), ground) > contrast_ratio(colour_of(0), ground) ? 255 : 0;
  // The darkest ink stands out most, and so must the lightest.
  if (goal == 255 && ink.g == screen_ink.g) ink = screen_background;
  for (int step = 0; step < 255 && contrast_ratio(ink, ground) < enough; ++step) {
    for (Uint8* const level : {&ink.r, &ink.g, &ink.b}) *level += std::clamp(goal - *level, -1, 1);
  }
  return ink;
}

}  // namespace kindred
