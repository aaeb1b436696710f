#include "runtime/drawing/svg_picture.hpp"

#include <SDL_image.h>
#include <fmt/core.h>

#include <cmath>

namespace kindred {
namespace {

Surface draw_markup(const std::string& page, const std::string& markup, int size) {
  const std::string text = page + markup + "</svg>";
  const std::unique_ptr<SDL_RWops, decltype(&SDL_RWclose)> source(
      SDL_RWFromConstMem(text.data(), static_cast<int>(text.size())), SDL_RWclose);
  return own(IMG_LoadSizedSVG_RW(source.get(), size, size), "draw a picture");
}

void lay_on(Surface& lower, Surface upper, double opacity = 1, const SDL_Surface* clip = nullptr) {
  for (int y = 0; y < upper->h; ++y) {
    SDL_Color* const row = row_of(*upper, y);
    for (int x = 0; x < upper->w; ++x) {
      if (row[x].a > 0) {
        const double shown = clip == nullptr ? opacity : opacity * row_of(*clip, y)[x].a / SDL_ALPHA_OPAQUE;
        row[x].a = static_cast<Uint8>(std::lround(row[x].a * shown));
      }
      if (lower) row[x] = over(row[x], row_of(*lower, y)[x]);
    }
  }
  lower = std::move(upper);
}

Surface draw_parts(const std::string& page, const std::vector<SvgPart>& parts, int size) {
  Surface picture;
  std::string markup;  // of the fills and strokes since the last group
  for (const SvgPart& part : parts) {
    if (!part.markup.empty()) {
      markup += fmt::format("<g opacity='{}'>{}</g>", part.opacity, part.markup);
      continue;
    }
    if (!markup.empty()) lay_on(picture, draw_markup(page, markup, size));
    markup.clear();
    const Surface clip = part.clip.empty() ? nullptr : draw_parts(page, part.clip, size);
    lay_on(picture, draw_parts(page, part.parts, size), part.opacity, clip.get());
  }
  if (!picture) return draw_markup(page, markup, size);
  if (!markup.empty()) lay_on(picture, draw_markup(page, markup, size));
  return picture;
}

}  // namespace

Surface draw_svg(const SvgDrawing& drawing, int size) { return draw_parts(drawing.page, drawing.parts, size); }

SDL_Color over(SDL_Color upper, SDL_Color lower) {
  constexpr int opaque = SDL_ALPHA_OPAQUE;
  if (upper.a == 0) return lower;
  if (upper.a == opaque || lower.a == 0) return upper;
  const int upper_weight = upper.a * opaque;
  const int lower_weight = lower.a * (opaque - upper.a);
  const int total = upper_weight + lower_weight;
  const auto mix = [&](int above, int below) {
    return static_cast<Uint8>((above * upper_weight + below * lower_weight + total / 2) / total);
  };
  return {mix(upper.r, lower.r), mix(upper.g, lower.g), mix(upper.b, lower.b),
          static_cast<Uint8>((total + opaque / 2) / opaque)};
}

}  // namespace kindred
