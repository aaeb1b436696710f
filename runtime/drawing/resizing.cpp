#include "runtime/drawing/resizing.hpp"

#include <stb_image_resize.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <new>
#include <vector>

#include "runtime/drawing/palette.hpp"

namespace kindred {
namespace {

// Between sRGB and linear light, in 16 bits, which tell every level of sRGB apart.
struct LightTables {
  static constexpr int white = 0xFFFF;
  std::array<std::uint32_t, 256> light{};
  std::array<Uint8, white + 1> level{};

  LightTables() {
    for (std::size_t value = 0, next = 0; value < light.size(); ++value) {
      light[value] = static_cast<std::uint32_t>(std::lround(white * linear_light(static_cast<double>(value))));
      const double halfway = white * linear_light(static_cast<double>(value) + 0.5);
      for (; next < level.size() && static_cast<double>(next) < halfway; ++next)
        level[next] = static_cast<Uint8>(value);
    }
  }
};

SDL_Color mean_of_block(const SDL_Surface& picture, SDL_Rect block, const LightTables& tables) {
  const std::uint32_t* const light = tables.light.data();
  std::uint64_t red = 0;
  std::uint64_t green = 0;
  std::uint64_t blue = 0;
  std::uint64_t alpha = 0;
  for (int y = block.y; y < block.y + block.h; ++y) {
    const SDL_Color* const first = row_of(picture, y) + block.x;
    for (const SDL_Color* pixel = first; pixel < first + block.w; ++pixel) {
      const std::uint64_t weight = pixel->a;
      red += weight * light[pixel->r];
      green += weight * light[pixel->g];
      blue += weight * light[pixel->b];
      alpha += weight;
    }
  }
  if (alpha == 0) return {};
  const auto level = [&](std::uint64_t sum) { return tables.level[sum / alpha]; };
  const std::uint64_t count = static_cast<std::uint64_t>(block.w) * block.h;
  return {level(red), level(green), level(blue), static_cast<Uint8>((alpha + count / 2) / count)};
}

// Where the blocks begin, and the last ends. What is left over is spread among them.
std::vector<int> block_edges(int length, int factor) {
  const std::int64_t count = std::max(1, length / factor);
  std::vector<int> edges(count + 1);
  for (std::int64_t index = 0; index <= count; ++index)
    edges[index] = static_cast<int>((index * length + count / 2) / count);
  return edges;
}

}  // namespace

SDL_Point fitted_size(SDL_Point shape, SDL_Point room) {
  const double scale = std::min(static_cast<double>(room.x) / shape.x, static_cast<double>(room.y) / shape.y);
  const auto scaled = [&](int length) { return std::max(1, static_cast<int>(std::lround(length * scale))); };
  return {scaled(shape.x), scaled(shape.y)};
}

Surface resized(const SDL_Surface& picture, SDL_Point size) {
  constexpr int channels = 4;
  constexpr int alpha_channel = 3;
  Surface fitted = clear_surface(size.x, size.y);
  if (stbir_resize_uint8_srgb(static_cast<const Uint8*>(picture.pixels), picture.w, picture.h, picture.pitch,
                              static_cast<Uint8*>(fitted->pixels), fitted->w, fitted->h, fitted->pitch, channels,
                              alpha_channel, 0) == 0) {
    throw std::bad_alloc();
  }
  return fitted;
}

Surface shrunk_to(Surface picture, int side) {
  if (std::max(picture->w, picture->h) <= side) return picture;
  return resized(*picture, fitted_size({picture->w, picture->h}, {side, side}));
}

Surface in_blocks(const SDL_Surface& picture, int factor) {
  static const LightTables tables;
  const std::vector<int> across = block_edges(picture.w, factor);
  const std::vector<int> down = block_edges(picture.h, factor);
  Surface means = clear_surface(static_cast<int>(across.size()) - 1, static_cast<int>(down.size()) - 1);
  for (int y = 0; y < means->h; ++y) {
    SDL_Color* const row = row_of(*means, y);
    for (int x = 0; x < means->w; ++x)
      row[x] = mean_of_block(picture, {across[x], down[y], across[x + 1] - across[x], down[y + 1] - down[y]}, tables);
  }
  return means;
}

Surface in_middle(const SDL_Surface& picture, int size) {
  Surface square = clear_surface(size, size);
  const SDL_Rect place{(size - picture.w) / 2, (size - picture.h) / 2, picture.w, picture.h};
  SDL_Rect shown{};
  if (SDL_IntersectRect(&place, &square->clip_rect, &shown) == SDL_FALSE) return square;
  for (int y = shown.y; y < shown.y + shown.h; ++y)
    std::copy_n(row_of(picture, y - place.y) + (shown.x - place.x), shown.w, row_of(*square, y) + shown.x);
  return square;
}

}  // namespace kindred
