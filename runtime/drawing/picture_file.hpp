#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "runtime/drawing/sdl.hpp"
#include "runtime/drawing/stimulus_file.hpp"

namespace kindred {

// JPEG, PNG or SVG as RGBA32 pixels, as large as fits. Both throw InputError, naming the file, if it cannot be drawn
// rightly. `recolour` is for SVG.
Surface picture_in_square(const std::filesystem::path& file, std::string_view contents, int size,
                          const std::map<std::string, std::string>& recolour = {});
Surface fitted_picture(const StimulusFile& file, SDL_Point room, const std::filesystem::path& folder = {});

// On a clear square of this side.
Surface in_middle(SDL_Surface& picture, int size);

// Fits files into squares of one size, and keeps them, as a photograph takes longer to decode than a trial can wait.
struct KeptPictures {
  std::filesystem::path folder;
  int size = 0;
  std::map<std::string, std::shared_ptr<SDL_Surface>> by_file;

  Surface paint(const StimulusFile& file);
};

// Of two RGBA32 pictures of the same size.
bool look_the_same(const SDL_Surface& one, const SDL_Surface& other);

// From RGB24 or RGBA32 pixels.
std::string png_of(const SDL_Surface& picture);

}  // namespace kindred
