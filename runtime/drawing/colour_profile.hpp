#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/drawing/sdl.hpp"

namespace kindred {

// Converts RGBA32 pixels from an ICC profile for RGB or grey. They stay exactly as they are if the profile is one of
// the many that describe sRGB. False if it cannot be used.
bool convert_to_srgb(SDL_Surface& picture, std::string_view profile);

// The profile that a PNG describes by its gamma and, if it gives them, the x and y of its white, red, green and blue.
// Empty if that is sRGB.
std::string profile_with(double gamma, std::vector<double> chromaticities);

}  // namespace kindred
