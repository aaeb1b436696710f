#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "runtime/display/paint/sdl.hpp"
#include "runtime/stimuli/stimulus_set.hpp"

namespace kindred {

// JPEG, PNG or SVG as RGBA32 pixels, as large as fits. Both throw InputError, naming the file, if it cannot be drawn
// rightly. `recolour` is for SVG.
Surface picture_in_square(const std::filesystem::path& file, std::string_view contents, int size,
                          const std::map<std::string, std::string>& recolour = {});
Surface fitted_picture(const StimulusFile& file, SDL_Point room, const std::filesystem::path& folder = {});

// From RGB24 or RGBA32 pixels.
std::string png_of(const SDL_Surface& picture);

}  // namespace kindred
