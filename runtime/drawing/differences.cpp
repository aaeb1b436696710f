#include "runtime/drawing/differences.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace kindred {
namespace {

// Two pictures look the same unless this share of the frame changes by this much in some channel.
constexpr double least_visible_share = 0.0005;
constexpr int least_visible_step = 16;

bool pixels_differ(SDL_Color one, SDL_Color other) {
  const auto step = [&](int first, int second) { return std::abs(first * one.a - second * other.a) / 255; };
  return std::max({step(one.r, other.r), step(one.g, other.g), step(one.b, other.b), std::abs(one.a - other.a)}) >=
         least_visible_step;
}

bool is_other_pixel(SDL_Color one, SDL_Color other) {
  return (one.a > 0 || other.a > 0) && std::memcmp(&one, &other, sizeof one) != 0;
}

}  // namespace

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

Surface without_differences(const SDL_Surface& picture, const SDL_Surface& other) {
  constexpr SDL_Color veil{0xB4, 0xB8, 0xBE, SDL_ALPHA_OPAQUE};
  Surface common = clear_surface(picture.w, picture.h);
  for (int y = 0; y < picture.h; ++y) {
    std::transform(row_of(picture, y), row_of(picture, y) + picture.w, row_of(other, y), row_of(*common, y),
                   [&](SDL_Color one, SDL_Color two) {
                     if (!is_other_pixel(one, two)) return one.a > 0 ? one : SDL_Color{};
                     return SDL_Color{veil.r, veil.g, veil.b, std::max(one.a, two.a)};
                   });
  }
  return common;
}

Surface around_differences(const SDL_Surface& picture, const SDL_Surface& other) {
  std::vector<SDL_Point> differing;
  for (int y = 0; y < picture.h; ++y) {
    for (int x = 0; x < picture.w; ++x) {
      if (is_other_pixel(row_of(picture, y)[x], row_of(other, y)[x])) differing.push_back({x, y});
    }
  }
  const SDL_Rect whole{0, 0, picture.w, picture.h};
  SDL_Rect area = whole;
  if (!differing.empty()) {
    SDL_EnclosePoints(differing.data(), static_cast<int>(differing.size()), nullptr, &area);
    const int margin = picture.w / 50 + 1;
    const SDL_Rect wider{area.x - margin, area.y - margin, area.w + 2 * margin, area.h + 2 * margin};
    SDL_IntersectRect(&wider, &whole, &area);
  }
  Surface part = clear_surface(area.w, area.h);
  for (int y = 0; y < area.h; ++y) std::copy_n(row_of(picture, area.y + y) + area.x, area.w, row_of(*part, y));
  return part;
}

}  // namespace kindred
