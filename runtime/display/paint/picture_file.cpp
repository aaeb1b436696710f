#include "runtime/display/paint/picture_file.hpp"

#include <stb_image_resize.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "runtime/display/paint/bitmap_file.hpp"
#include "runtime/display/paint/svg_picture.hpp"

namespace kindred {
namespace {

constexpr int channels = 4;
constexpr int alpha_channel = 3;

Surface resized(const SDL_Surface& picture, int size) {
  const double scale = static_cast<double>(size) / std::max(picture.w, picture.h);
  const auto scaled = [&](int length) { return std::max(1, static_cast<int>(std::lround(length * scale))); };
  Surface fitted = clear_surface(scaled(picture.w), scaled(picture.h));
  // Weighted by alpha, so that the colour of clear pixels never leaks into an edge.
  if (stbir_resize_uint8_srgb(static_cast<const Uint8*>(picture.pixels), picture.w, picture.h, picture.pitch,
                              static_cast<Uint8*>(fitted->pixels), fitted->w, fitted->h, fitted->pitch, channels,
                              alpha_channel, 0) == 0) {
    throw std::bad_alloc();
  }
  return fitted;
}

}  // namespace

Surface picture_in_square(const std::filesystem::path& file, std::string_view contents, int size,
                          const std::map<std::string, std::string>& recolour) {
  if (is_svg(file)) return draw_svg(read_svg(contents, file, recolour), size);
  Surface picture = read_bitmap(file, contents);
  return std::max(picture->w, picture->h) == size ? std::move(picture) : resized(*picture, size);
}

Surface fitted_picture(const StimulusFile& file, SDL_Point room, const std::filesystem::path& folder) {
  const int side = std::max(room.x, room.y);
  Surface large = picture_in_square(folder / file.name, file.contents, side);
  const double scale = std::min(static_cast<double>(room.x) / std::min(large->w, side),
                                static_cast<double>(room.y) / std::min(large->h, side));
  if (scale >= 1) return large;
  return picture_in_square(folder / file.name, file.contents, std::max(1, static_cast<int>(side * scale)));
}

std::string png_of(const SDL_Surface& picture) {
  std::string bytes;
  const auto append = [](void* target, void* data, int size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, picture.w, picture.h, picture.format->BytesPerPixel, picture.pixels,
                             picture.pitch) == 0) {
    throw std::bad_alloc();
  }
  return bytes;
}

}  // namespace kindred
