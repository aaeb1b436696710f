#include "runtime/display/paint/screen_painter.hpp"

#include <SDL_image.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "models/core/random.hpp"
#include "runtime/display/paint/notice.hpp"
#include "runtime/drawing/differences.hpp"
#include "runtime/drawing/picture_store.hpp"

namespace kindred {
namespace {

// In the layout's units.
constexpr double text_size = 0.032;
constexpr double line_width = 1.2;
constexpr double page_width = 0.98;
constexpr double page_height = 0.88;
constexpr double picture_size = 0.58;
constexpr double largest_picture = 0.62;
constexpr double picture_y = -0.12;
constexpr double pair_gap = 0.05;
constexpr double fixation_size = 0.05;
constexpr double question_y = 0.235;
constexpr double key_size = 0.066;
constexpr double text_height = 0.08;
constexpr double row_height = 0.36;  // of a page's pictures
constexpr double row_gap = 0.03;
constexpr double mark_height = 0.04;
constexpr double feedback_y = 0.29;
constexpr double feedback_size = 0.044;
constexpr double feedback_height = 0.2;
constexpr double feedback_picture = 0.2;
constexpr int noise_cells = 40;  // across a mask

Surface key_cap(int width, int height) {
  const std::string svg =
      fmt::format(R"(<svg width="{0}" height="{1}"><rect width="{0}" height="{1}" rx="{2}" fill="#9aa4b0"/>)"
                  R"(<rect x="{3}" y="{3}" width="{4}" height="{5}" rx="{6}" fill="#ffffff"/></svg>)",
                  width, height, height * 0.18, height * 0.03, width - height * 0.06, height * 0.89, height * 0.15);
  SDL_RWops* const source = SDL_RWFromConstMem(svg.data(), static_cast<int>(svg.size()));
  return own(IMG_LoadTyped_RW(source, 1, "SVG"), "draw a key");
}

// An initializer list cannot move its sprites.
std::vector<Sprite> only(Sprite sprite) {
  std::vector<Sprite> sprites;
  sprites.push_back(std::move(sprite));
  return sprites;
}

// Equal places side by side, about the middle of the screen.
struct Columns {
  std::size_t count;
  double widest;

  [[nodiscard]] double width() const { return std::min(widest, line_width / static_cast<double>(count)); }
  [[nodiscard]] double x(std::size_t index) const {
    return width() * (static_cast<double>(index) - static_cast<double>(count - 1) / 2);
  }
};

}  // namespace

ScreenPainter::ScreenPainter(StimulusSets sets, SDL_Point size, ScreenStyle style)
    : sets_(std::move(sets)),
      style_(std::move(style)),
      layout_(size, style_.typeface),
      stimulus_pixels_(style_.stimulus_pixels.value_or(layout_.pixels(picture_size))) {
  style_.typeface.background = style_.background;
}

int ScreenPainter::largest_stimulus() const { return layout_.pixels(largest_picture); }

std::vector<Sprite> ScreenPainter::paint(const screen::Part& part) {
  return std::visit([this](const auto& kind) { return paint_part(kind); }, part);
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Page& page) {
  const TextStyle style{.size = layout_.pixels(text_size), .colour = ink(screen_ink), .alignment = Alignment::start};
  const double row = page.pictures.empty() ? 0 : row_gap + row_height + text_height;
  Surface text = layout_.fitted_text(page.text, style, page_width, page_height - row);
  const double row_y = (layout_.units(text->h) - row) / 2 + row_gap + row_height / 2;
  std::vector<Sprite> sprites = only(layout_.centred(std::move(text), 0, page.pictures.empty() ? -0.02 : -row / 2));

  const TextStyle caption{.size = layout_.pixels(text_size), .colour = ink(screen_ink), .bold = true};
  const Columns columns{page.pictures.size(), page.pictures.size() == 1 ? line_width : 0.5};
  const double width = columns.width() - row_gap / 2;
  for (std::size_t index = 0; index < columns.count; ++index) {
    const screen::PagePicture& picture = page.pictures[index];
    const double x = columns.x(index);
    sprites.push_back(
        layout_.centred(page_picture(picture, {layout_.pixels(width), layout_.pixels(row_height)}), x, row_y));
    sprites.push_back(layout_.centred(layout_.fitted_text(picture.caption, caption, width, text_height), x,
                                      row_y + (row_height + text_height) / 2));
  }
  return sprites;
}

Surface ScreenPainter::page_picture(const screen::PagePicture& picture, SDL_Point room) {
  if (const auto* item = std::get_if<screen::Picture>(&picture.content)) {
    return sets_.at(item->set)->painter(std::min(room.x, room.y), style_.typeface)({item->displayed, item->name});
  }
  return paint_file(std::get<std::string>(picture.content), room);
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Fixation& /*fixation*/) {
  // Even sizes keep the two bars centred on each other.
  const int length = 2 * layout_.pixels(fixation_size / 2);
  const int thickness = 2 * layout_.pixels(fixation_size / 20);
  Surface cross = clear_surface(length, length);
  const int inset = (length - thickness) / 2;
  const SDL_Color colour = ink(screen_ink);
  for (const SDL_Rect bar : {SDL_Rect{inset, 0, thickness, length}, SDL_Rect{0, inset, length, thickness}}) {
    SDL_FillRect(cross.get(), &bar, SDL_MapRGB(cross->format, colour.r, colour.g, colour.b));
  }
  return only(layout_.centred(std::move(cross), 0, picture_y));
}

Sprite ScreenPainter::in_items_place(Surface square, screen::Side side) const {
  const double x = side == screen::Side::middle ? 0 : (layout_.units(stimulus_pixels_) + pair_gap) / 2;
  return layout_.centred(std::move(square), side == screen::Side::left ? -x : x, picture_y);
}

Surface ScreenPainter::paint_file(const std::string& name, SDL_Point room) const {
  return fitted_picture(file_named(style_.files, name), room);
}

Surface ScreenPainter::paint_item(const screen::Picture& picture) {
  StimulusPainter& painter = stimuli_[picture.set];
  if (!painter) painter = sets_.at(picture.set)->painter(stimulus_pixels_, style_.typeface);
  using View = screen::Picture::View;
  Surface whole = painter({picture.displayed, picture.name});
  if (picture.view == View::whole) return whole;
  const Surface other = painter({picture.other});
  return picture.view == View::only_difference ? around_differences(*whole, *other)
                                               : without_differences(*whole, *other);
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Picture& picture) {
  return only(in_items_place(paint_item(picture), picture.side));
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Mask& mask) {
  const int side = stimulus_pixels_;
  if (!mask.file.empty()) return only(in_items_place(paint_file(mask.file, {side, side}), mask.side));
  Surface noise = clear_surface(side, side);
  models::RandomStream random{models::StreamKey(mask.seed)};
  const auto edge = [side](int cell) { return cell * side / noise_cells; };
  for (int y = 0; y < noise_cells; ++y) {
    for (int x = 0; x < noise_cells; ++x) {
      const SDL_Rect cell{edge(x), edge(y), edge(x + 1) - edge(x), edge(y + 1) - edge(y)};
      const auto grey = static_cast<Uint8>(random.below(256));
      SDL_FillRect(noise.get(), &cell, SDL_MapRGB(noise->format, grey, grey, grey));
    }
  }
  return only(in_items_place(std::move(noise), mask.side));
}

Sprite ScreenPainter::paint_question(const std::string& question) {
  const TextStyle style{.size = layout_.pixels(text_size), .colour = ink(muted_ink)};
  return layout_.centred(layout_.fitted_text(question, style, line_width, text_height), 0, question_y);
}

void ScreenPainter::add_key(std::vector<Sprite>& sprites, const std::string& key, double x, double y, double height,
                            double name_width) {
  const TextStyle style{.size = layout_.pixels(text_size * height / key_size), .colour = screen_ink, .bold = true};
  Surface letter = layout_.fitted_text(style_.key_label(key), style, name_width, height * 0.8);
  const int cap_width = std::max(layout_.pixels(height), letter->w + layout_.pixels(height / 2));
  sprites.push_back(layout_.centred(key_cap(cap_width, layout_.pixels(height)), x, y));
  sprites.push_back(layout_.centred(std::move(letter), x, y - height * 0.04));
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Feedback& feedback) {
  TextStyle style{.size = layout_.pixels(feedback_size), .colour = muted_ink, .bold = true};
  if (feedback.verdict == screen::Verdict::correct) style.colour = right_green;
  if (feedback.verdict == screen::Verdict::label) style.colour = screen_ink;
  if (feedback.verdict == screen::Verdict::wrong) style.colour = wrong_red;
  style.colour = ink(style.colour);
  if (feedback.picture.empty())
    return only(layout_.centred(layout_.fitted_text(feedback.text, style, line_width, feedback_height), 0, feedback_y));
  const SDL_Point room{layout_.pixels(line_width), layout_.pixels(feedback_picture)};
  const double y = feedback_y + row_gap / 2;
  std::vector<Sprite> sprites = only(layout_.centred(paint_file(feedback.picture, room), 0, y));
  sprites.push_back(layout_.centred(layout_.fitted_text(feedback.text, style, line_width, text_height), 0,
                                    y + (feedback_picture + text_height) / 2));
  return sprites;
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Pause& pause) {
  return paint_notice(layout_, pause.title, pause.text, "");
}

// At the top left, where the display begins each frame.
std::vector<Sprite> ScreenPainter::paint_part(const screen::Patch& patch) {
  const Uint8 level = patch.lit ? 0xFF : 0;
  return only(plain_sprite({level, level, level, SDL_ALPHA_OPAQUE},
                           {0, 0, layout_.pixels(patch_size), layout_.pixels(patch_size)}));
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::PilotMark& mark) {
  // It leaves the corners free for the photodiode.
  const SDL_Rect band{layout_.pixels(patch_size), 0, size().x - 2 * layout_.pixels(patch_size),
                      layout_.pixels(mark_height)};
  std::vector<Sprite> sprites = only(plain_sprite(experimenter_amber, band));
  const TextStyle style{.size = layout_.pixels(mark_height * 0.6), .colour = screen_ink, .bold = true};
  sprites.push_back(layout_.centred(layout_.fitted_text(mark.text, style, line_width * 0.95, mark_height), 0,
                                    (mark_height - layout_.units(size().y)) / 2));
  return sprites;
}

}  // namespace kindred
