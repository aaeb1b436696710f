// The part of ScreenPainter that draws a prompt's options, and finds the one under the mouse.
#include <algorithm>
#include <utility>

#include "runtime/display/paint/screen_painter.hpp"
#include "runtime/drawing/resizing.hpp"

namespace kindred {
namespace {

// In the layout's units.
constexpr double options_width = 1.2;
constexpr double widest_option = 0.36;
constexpr double option_key_y = 0.335;
constexpr double option_key_size = 0.066;
constexpr double label_size = 0.032;
constexpr double label_y = 0.415;
constexpr double label_height = 0.08;
// Many labels take turns in two rows, which gives each the width of two keys.
constexpr double upper_label_y = 0.4;
constexpr double staggered_height = 0.056;
constexpr std::size_t fewest_staggered = 5;
constexpr double pictured_option_width = 0.46;
constexpr double option_picture_size = 0.21;
constexpr double option_picture_y = 0.38;

struct OptionBox {
  double x, y, width, height;
};

}  // namespace

struct ScreenPainter::OptionPlace {
  OptionBox key;
  OptionBox label;  // or picture
  int text_size = 0;
};

std::vector<ScreenPainter::OptionPlace> ScreenPainter::places_of(const screen::Prompt& prompt) {
  const std::size_t count = prompt.options.size();
  if (count == 0) return {};
  const bool pictured = prompt.options.front().picture.has_value();
  const double column =
      std::min(pictured ? pictured_option_width : widest_option, options_width / static_cast<double>(count));
  // One size for all, so that no answer stands out.
  const auto common_size = [&](double width, double height) {
    TextStyle style{.size = layout_.pixels(label_size), .bold = true};
    int smallest = style.size;
    for (const screen::Option& option : prompt.options)
      smallest = std::min(smallest, layout_.size_to_fit(option.label, style, width, height));
    return smallest;
  };
  const double narrow = column * 0.92;
  const double wide = column * 1.84;
  const int in_one_row = common_size(narrow, label_height);
  const int in_two_rows = count >= fewest_staggered ? common_size(wide, staggered_height) : 0;
  // At half its size a word that is still too long is broken, which the wider labels may avoid.
  const bool staggered = in_two_rows > in_one_row || (in_two_rows > 0 && 2 * in_one_row <= layout_.pixels(label_size));

  std::vector<OptionPlace> places(count);
  for (std::size_t index = 0; index < count; ++index) {
    const double x = column * (static_cast<double>(index) - static_cast<double>(count - 1) / 2);
    OptionPlace& place = places[index];
    place = {{x, option_key_y, narrow, label_height}, {x, label_y, narrow, label_height}, in_one_row};
    if (pictured) {
      const double side = std::min(option_picture_size, column * 0.55);
      place.key = {x - side * 0.55, option_picture_y, side * 0.5, side};
      place.label = {x + side * 0.2, option_picture_y, side, side};
    } else if (staggered) {
      place.label = {x, upper_label_y + staggered_height * static_cast<double>(index % 2), wide, staggered_height};
      place.text_size = in_two_rows;
    }
  }
  return places;
}

const screen::Option* ScreenPainter::option_at(const screen::Prompt& prompt, SDL_Point pixel) {
  const std::vector<OptionPlace> places = places_of(prompt);
  for (const auto part : {&OptionPlace::label, &OptionPlace::key}) {
    for (std::size_t index = 0; index < places.size(); ++index) {
      const auto [x, y, width, height] = places[index].*part;
      const SDL_Rect target = layout_.area(x, y, width, height);
      if (SDL_PointInRect(&pixel, &target) == SDL_TRUE) return &prompt.options[index];
    }
  }
  return nullptr;
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Prompt& prompt) {
  std::vector<Sprite> sprites;
  sprites.push_back(paint_question(prompt.question));
  for (std::size_t index = 0; const auto& [key, label, size] : places_of(prompt)) {
    const screen::Option& option = prompt.options[index++];
    add_key(sprites, option.key, key.x, key.y, std::min(option_key_size, key.width), key.width * 0.76);
    if (option.picture) {
      sprites.push_back(
          layout_.centred(shrunk_to(paint_item(*option.picture), layout_.pixels(label.width)), label.x, label.y));
      continue;
    }
    // A line leads from its key to a label in the lower row.
    if (label.y > label_y)
      sprites.push_back(
          plain_sprite(ink(muted_ink), layout_.area(label.x, upper_label_y, 0.002, staggered_height * 0.9)));
    const TextStyle style{.size = size, .colour = ink(screen_ink), .bold = true};
    sprites.push_back(
        layout_.centred(layout_.fitted_text(option.label, style, label.width, label.height), label.x, label.y));
  }
  return sprites;
}

}  // namespace kindred
