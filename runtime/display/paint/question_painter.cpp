// The part of ScreenPainter that draws the questions of forms.
#include <algorithm>

#include "runtime/display/paint/screen_painter.hpp"

namespace kindred {
namespace {

// Options and boxes have their own ground, so their ink is the same on any background.
constexpr SDL_Color form_paper{0xFF, 0xFF, 0xFF, SDL_ALPHA_OPAQUE};
constexpr SDL_Color form_edge{0x9A, 0xA4, 0xB0, SDL_ALPHA_OPAQUE};

// In the layout's units.
constexpr double form_width = 1.0;
constexpr double form_text_size = 0.032;
constexpr double asking_size = 0.038;
constexpr double asking_top = -0.44;
constexpr double asking_bottom = -0.17;
constexpr double asking_bottom_over_scale = 0.18;
constexpr double answering_top = -0.13;
constexpr double answering_height = 0.53;
constexpr double tallest_option = 0.09;
constexpr double form_margin = 0.02;
constexpr double form_border = 0.003;
constexpr double form_hint_y = 0.468;
constexpr double form_hint_size = 0.025;

double option_pitch(const screen::Question& question) {
  return std::min(tallest_option, answering_height / static_cast<double>(question.options.size()));
}

double option_y(const screen::Question& question, std::size_t index) {
  return answering_top + option_pitch(question) * (static_cast<double>(index) + 0.5);
}

void add_bordered(std::vector<Sprite>& sprites, SDL_Rect place, int border, SDL_Color edge, SDL_Color ground) {
  sprites.push_back(plain_sprite(edge, place));
  sprites.push_back(
      plain_sprite(ground, {place.x + border, place.y + border, place.w - 2 * border, place.h - 2 * border}));
}

}  // namespace

std::vector<Sprite> ScreenPainter::paint_part(const screen::Question& question) {
  const bool has_box = question.box != screen::Question::Box::none;
  const double bottom = has_box || !question.options.empty() ? asking_bottom : asking_bottom_over_scale;
  Surface text = layout_.fitted_text(question.text, {.size = layout_.pixels(asking_size), .colour = ink(screen_ink)},
                                     form_width, bottom - asking_top);
  const double y = bottom - layout_.units(text->h) / 2;
  std::vector<Sprite> sprites;
  sprites.push_back(layout_.centred(std::move(text), 0, y));
  if (!question.options.empty()) add_form_options(sprites, question);
  if (has_box) add_typing_box(sprites, question);

  const TextStyle hint{.size = layout_.pixels(form_hint_size),
                       .colour = question.refused ? form_paper : ink(muted_ink),
                       .bold = question.refused};
  if (question.refused) sprites.push_back(plain_sprite(wrong_red, layout_.area(0, form_hint_y, 1.3, 0.052)));
  sprites.push_back(layout_.centred(layout_.fitted_text(question.hint, hint, 1.26, 0.05), 0, form_hint_y));
  return sprites;
}

void ScreenPainter::add_form_options(std::vector<Sprite>& sprites, const screen::Question& question) {
  constexpr double key_room = 0.11;
  const double height = option_pitch(question) * 0.86;
  const double width = form_width - key_room - form_margin;
  const bool from_right = style_.typeface.right_to_left;
  // One size for all, so that no option stands out.
  TextStyle style{.size = layout_.pixels(form_text_size), .alignment = Alignment::start};
  for (const screen::Option& option : question.options)
    style.size = layout_.size_to_fit(option.label, style, width, height);
  for (std::size_t index = 0; index < question.options.size(); ++index) {
    const bool chosen = index + 1 == question.chosen;
    const double y = option_y(question, index);
    add_bordered(sprites, layout_.area(0, y, form_width, height), layout_.pixels(form_border / 2), form_edge,
                 chosen ? chosen_blue : form_paper);
    const double side = from_right ? 1 : -1;
    add_key(sprites, question.options[index].key, side * (form_width - key_room) / 2, y, height * 0.76, key_room * 0.6);
    style.colour = chosen ? form_paper : screen_ink;
    Surface label = layout_.fitted_text(question.options[index].label, style, width, height);
    const double x = side * (form_width / 2 - key_room - layout_.units(label->w) / 2);
    sprites.push_back(layout_.centred(std::move(label), x, y));
  }
}

void ScreenPainter::add_typing_box(std::vector<Sprite>& sprites, const screen::Question& question) {
  const bool one_line = question.box == screen::Question::Box::line;
  const double width = one_line ? form_width / 2 : form_width;
  const double height = one_line ? tallest_option : answering_height;
  const double y = answering_top + height / 2;
  const SDL_Rect box = layout_.area(0, y, width, height);
  add_bordered(sprites, box, layout_.pixels(form_border), chosen_blue, form_paper);
  const TextStyle style{.size = layout_.pixels(form_text_size), .colour = screen_ink, .alignment = Alignment::start};
  // The caret is a character, so that it follows the text in either direction.
  Sprite typed = layout_.centred(
      layout_.fitted_text(question.typed + "|", style, width - 2 * form_margin, height - 2 * form_margin), 0, y);
  if (!one_line) {
    const int margin = layout_.pixels(form_margin);
    typed.place.x = style_.typeface.right_to_left ? box.x + box.w - margin - typed.place.w : box.x + margin;
    typed.place.y = box.y + margin;
  }
  sprites.push_back(std::move(typed));
}

const screen::Option* ScreenPainter::option_at(const screen::Question& question, SDL_Point pixel) const {
  for (std::size_t index = 0; index < question.options.size(); ++index) {
    const SDL_Rect target = layout_.area(0, option_y(question, index), form_width, option_pitch(question));
    if (SDL_PointInRect(&pixel, &target) == SDL_TRUE) return &question.options[index];
  }
  return nullptr;
}

}  // namespace kindred
