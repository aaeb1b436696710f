#pragma once

#include <filesystem>
#include <string_view>

#include "runtime/drawing/sdl.hpp"

namespace kindred {

// A PNG or JPEG as RGBA32 pixels in sRGB, turned as its camera recorded. Throws InputError, naming the file, if it is
// damaged or would not be drawn as it is meant.
Surface read_bitmap(const std::filesystem::path& file, std::string_view contents);

}  // namespace kindred
