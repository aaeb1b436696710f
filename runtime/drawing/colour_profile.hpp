#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/drawing/sdl.hpp"

namespace kindred {

struct ColourConversion {
  std::function<void(SDL_Surface&)> apply = [](SDL_Surface&) {};  // to RGBA32 pixels
  // It only mixes the channels' light, as from Display P3, so pixels can as well be averaged first.
  bool is_linear = true;
};

// From an ICC profile for RGB or grey. Pixels stay exactly as they are if the profile is one of the many that describe
// sRGB. Nothing if it cannot be used.
std::optional<ColourConversion> conversion_to_srgb(std::string_view profile);

// The profile that a PNG describes by its gamma and, if it gives them, the x and y of its white, red, green and blue.
// Empty if that is sRGB.
std::string profile_with(double gamma, std::vector<double> chromaticities);

}  // namespace kindred
