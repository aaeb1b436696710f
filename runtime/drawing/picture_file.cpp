#include "runtime/drawing/picture_file.hpp"

#include <stb_image_resize.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "runtime/drawing/bitmap_file.hpp"
#include "runtime/drawing/svg_picture.hpp"

namespace kindred {
namespace {

constexpr std::size_t most_bytes_kept = 1U << 30;
constexpr int channels = 4;
constexpr int alpha_channel = 3;
// Two pictures look the same unless this share of the frame changes by this much in some channel.
constexpr double least_visible_share = 0.0005;
constexpr int least_visible_step = 16;

bool pixels_differ(SDL_Color one, SDL_Color other) {
  const auto step = [&](int first, int second) { return std::abs(first * one.a - second * other.a) / 255; };
  return std::max({step(one.r, other.r), step(one.g, other.g), step(one.b, other.b), std::abs(one.a - other.a)}) >=
         least_visible_step;
}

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

Surface in_middle(SDL_Surface& picture, int size) {
  Surface square = clear_surface(size, size);
  SDL_Rect place{(size - picture.w) / 2, (size - picture.h) / 2, 0, 0};
  SDL_SetSurfaceBlendMode(&picture, SDL_BLENDMODE_NONE);
  SDL_BlitSurface(&picture, nullptr, square.get(), &place);
  return square;
}

Surface KeptPictures::paint(const StimulusFile& file) {
  if (const auto known = by_file.find(file.name); known != by_file.end()) return in_middle(*known->second, size);
  Surface picture = fitted_picture(file, {size, size}, folder);
  Surface item = in_middle(*picture, size);
  if (by_file.size() * size * size * sizeof(SDL_Color) < most_bytes_kept)
    by_file.emplace(file.name, std::move(picture));
  return item;
}

bool look_the_same(const SDL_Surface& one, const SDL_Surface& other) {
  const auto* first = static_cast<const SDL_Color*>(one.pixels);
  const auto* second = static_cast<const SDL_Color*>(other.pixels);
  const int pixels = one.w * one.h;
  int changed = 0;
  for (int index = 0; index < pixels; ++index) {
    if (pixels_differ(first[index], second[index]) && ++changed >= least_visible_share * pixels) return false;
  }
  return true;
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
