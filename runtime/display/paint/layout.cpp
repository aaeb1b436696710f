#include "runtime/display/paint/layout.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kindred {

Sprite plain_sprite(SDL_Color colour, SDL_Rect place) {
  Surface pixel = own(SDL_CreateRGBSurfaceWithFormat(0, 1, 1, 32, SDL_PIXELFORMAT_RGB888), "draw a rectangle");
  SDL_FillRect(pixel.get(), nullptr, SDL_MapRGB(pixel->format, colour.r, colour.g, colour.b));
  return {std::move(pixel), place};
}

Layout::Layout(SDL_Point size, Typeface typeface)
    : size_(size), unit_(std::min<double>(size.y, size.x * 0.75)), text_(std::move(typeface)) {}

int Layout::pixels(double units) const { return std::max(1, static_cast<int>(std::lround(units * unit_))); }

SDL_Rect Layout::around(double x, double y, int width, int height) const {
  return {static_cast<int>(std::lround(x * unit_)) + (size_.x - width) / 2,
          static_cast<int>(std::lround(y * unit_)) + (size_.y - height) / 2, width, height};
}

SDL_Rect Layout::area(double x, double y, double width, double height) const {
  return around(x, y, pixels(width), pixels(height));
}

Sprite Layout::centred(Surface surface, double x, double y) const {
  const SDL_Rect place = around(x, y, surface->w, surface->h);
  return {std::move(surface), place};
}

int Layout::size_to_fit(const std::string& text, TextStyle style, double width, double height) {
  style.max_width = pixels(width);
  return text_.size_to_fit(text, style, pixels(height));
}

Surface Layout::fitted_text(const std::string& text, TextStyle style, double width, double height) {
  style.max_width = pixels(width);
  for (;; style.size = style.size * 9 / 10) {
    Surface painted = text_.paint(text, style);
    if (painted->h <= pixels(height) || style.size <= 4) return painted;
  }
}

}  // namespace kindred
