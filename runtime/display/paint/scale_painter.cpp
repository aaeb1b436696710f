// The part of ScreenPainter that draws scales. The low end is on the left in every language, as on the keyboard.
#include <algorithm>
#include <cmath>

#include "runtime/display/paint/screen_painter.hpp"

namespace kindred {
namespace {

// In the layout's units.
constexpr double scale_length = 0.96;
constexpr double scale_y = 0.312;
constexpr double track_thickness = 0.006;
constexpr double tick_height = 0.03;
constexpr double marker_width = 0.02;
constexpr double marker_height = 0.058;
constexpr double scale_key_size = 0.056;
constexpr double anchors_top = 0.348;
constexpr double anchors_height = 0.095;
constexpr double anchor_size = 0.028;
constexpr double widest_anchor = 0.33;
constexpr double hint_y = 0.468;
constexpr double hint_size = 0.023;
constexpr double hint_height = 0.05;
constexpr double hint_width = 1.26;
// How far from the line a click still counts. Past either end, it gives that end.
constexpr double touch_margin = 0.045;

double scale_x(double share) { return (share - 0.5) * scale_length; }
double share_at(std::size_t index, std::size_t count) {
  return static_cast<double>(index) / static_cast<double>(count - 1);
}

}  // namespace

std::vector<Sprite> ScreenPainter::paint_part(const screen::RatingScale& scale) {
  std::vector<Sprite> sprites;
  sprites.push_back(paint_question(scale.question));
  const double key_room = scale_length / static_cast<double>(scale.points - 1);
  for (std::size_t index = 0; index < scale.keys.size(); ++index) {
    add_key(sprites, scale.keys[index], scale_x(share_at(index, scale.points)), scale_y,
            std::min(scale_key_size, key_room * 0.85), std::min(key_room, widest_anchor) * 0.6);
  }
  if (scale.keys.empty()) {
    sprites.push_back(plain_sprite(ink(muted_ink), layout_.area(0, scale_y, scale_length, track_thickness)));
  }

  // One size for all, so that no anchor stands out.
  const double width = std::min(widest_anchor, 0.94 * scale_length / static_cast<double>(scale.anchors.size() - 1));
  TextStyle anchor{.size = layout_.pixels(anchor_size), .colour = ink(screen_ink), .bold = true};
  int smallest = anchor.size;
  for (const std::string& text : scale.anchors) {
    smallest = std::min(smallest, layout_.size_to_fit(text, anchor, width, anchors_height));
  }
  anchor.size = smallest;
  for (std::size_t index = 0; index < scale.anchors.size(); ++index) {
    const double x = scale_x(share_at(index, scale.anchors.size()));
    if (scale.keys.empty()) {
      sprites.push_back(plain_sprite(ink(muted_ink), layout_.area(x, scale_y, track_thickness, tick_height)));
    }
    Surface text = layout_.fitted_text(scale.anchors[index], anchor, width, anchors_height);
    const double y = anchors_top + layout_.units(text->h) / 2;
    sprites.push_back(layout_.centred(std::move(text), x, y));
  }

  const TextStyle hint{.size = layout_.pixels(hint_size), .colour = ink(muted_ink)};
  sprites.push_back(layout_.centred(layout_.fitted_text(scale.hint, hint, hint_width, hint_height), 0, hint_y));
  return sprites;
}

// A bar across the line, or one under a key.
std::vector<Sprite> ScreenPainter::paint_part(const screen::Marker& marker) {
  const double x = scale_x(marker.share);
  std::vector<Sprite> sprites;
  sprites.push_back(plain_sprite(ink(chosen_blue),
                                 marker.on_key ? layout_.area(x, scale_y + scale_key_size * 0.62, scale_key_size, 0.01)
                                               : layout_.area(x, scale_y, marker_width, marker_height)));
  return sprites;
}

bool ScreenPainter::is_on_scale(SDL_Point pixel) const {
  const SDL_Rect target = layout_.area(0, scale_y, scale_length + 2 * touch_margin, 2 * touch_margin);
  return SDL_PointInRect(&pixel, &target) == SDL_TRUE;
}

std::size_t ScreenPainter::point_at(const screen::RatingScale& scale, SDL_Point pixel) const {
  const double share = std::clamp(layout_.units(pixel.x - size().x / 2) / scale_length + 0.5, 0.0, 1.0);
  return std::lround(share * static_cast<double>(scale.points - 1));
}

}  // namespace kindred
