#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/drawing/sdl.hpp"

namespace kindred {

// A PNG or JPEG as RGBA32 pixels in sRGB, turned as its camera recorded, and `factor` times as small as in_blocks makes
// it. Throws InputError, naming the file, if it is damaged or would not be drawn as it is meant.
Surface read_bitmap(const std::filesystem::path& file, std::string_view contents, int factor = 1);
// Its width and height once turned, without decoding it. Zeros for what is no PNG or JPEG.
SDL_Point bitmap_size(std::string_view contents);

// From RGB24 or RGBA32 pixels.
std::string png_of(const SDL_Surface& picture);

}  // namespace kindred
