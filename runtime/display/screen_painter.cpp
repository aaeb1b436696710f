#include "runtime/display/screen_painter.hpp"

#include <SDL_image.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace kindred {
namespace {

constexpr SDL_Color ink{0x1C, 0x25, 0x30, SDL_ALPHA_OPAQUE};
constexpr SDL_Color muted{0x4A, 0x55, 0x62, SDL_ALPHA_OPAQUE};
constexpr SDL_Color green{0x00, 0x75, 0x55, SDL_ALPHA_OPAQUE};
constexpr SDL_Color red{0xB8, 0x43, 0x00, SDL_ALPHA_OPAQUE};

// In units; heights on the screen are measured down from its middle.
constexpr double text_size = 0.032;
constexpr double line_width = 1.2;
constexpr double page_width = 0.98;
constexpr double page_height = 0.88;
constexpr double picture_size = 0.58;
constexpr double picture_y = -0.12;
constexpr double fixation_size = 0.05;
constexpr double question_y = 0.235;
constexpr double keys_y = 0.335;
constexpr double key_size = 0.066;
constexpr double labels_y = 0.415;
constexpr double option_width = 0.36;
constexpr double text_height = 0.08;
constexpr double feedback_y = 0.29;
constexpr double feedback_size = 0.044;
constexpr double feedback_height = 0.2;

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

}  // namespace

ScreenPainter::ScreenPainter(const StimulusSet& set, SDL_Point size, KeyLabel key_label)
    : size_(size),
      unit_(std::min<double>(size.y, size.x * 0.75)),
      key_label_(std::move(key_label)),
      stimuli_(set, pixels(picture_size)) {}

std::vector<Sprite> ScreenPainter::paint(const screen::Part& part) {
  return std::visit(
      [this](const auto& kind) {
        if constexpr (requires { paint_part(kind); }) {
          return paint_part(kind);
        } else {
          return std::vector<Sprite>{};
        }
      },
      part);
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Page& page) {
  const TextStyle style{.size = pixels(text_size), .colour = ink, .alignment = Alignment::start};
  return only(centred(fitted_text(page.text, style, page_width, page_height), 0, -0.02));
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Fixation& /*fixation*/) {
  // Even sizes keep the two bars centred on each other.
  const int length = 2 * pixels(fixation_size / 2);
  const int thickness = 2 * pixels(fixation_size / 20);
  Surface cross = own(SDL_CreateRGBSurfaceWithFormat(0, length, length, 32, SDL_PIXELFORMAT_RGBA32), "draw a cross");
  const int inset = (length - thickness) / 2;
  for (const SDL_Rect bar : {SDL_Rect{inset, 0, thickness, length}, SDL_Rect{0, inset, length, thickness}}) {
    SDL_FillRect(cross.get(), &bar, SDL_MapRGB(cross->format, ink.r, ink.g, ink.b));
  }
  return only(centred(std::move(cross), 0, picture_y));
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Picture& picture) {
  return only(centred(stimuli_.paint(picture.displayed), 0, picture_y));
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Prompt& prompt) {
  const TextStyle question{.size = pixels(text_size), .colour = muted};
  const TextStyle label{.size = pixels(text_size), .colour = ink, .bold = true};
  std::vector<Sprite> sprites =
      only(centred(fitted_text(prompt.question, question, line_width, text_height), 0, question_y));

  const auto count = static_cast<double>(prompt.options.size());
  const double width = std::min(option_width, line_width / count);
  for (double x = -width * (count - 1) / 2; const screen::Option& option : prompt.options) {
    Surface letter = fitted_text(key_label_(option.key), label, width * 0.7, key_size * 0.8);
    const int cap_width = std::max(pixels(key_size), letter->w + pixels(key_size / 2));
    sprites.push_back(centred(key_cap(cap_width, pixels(key_size)), x, keys_y));
    sprites.push_back(centred(std::move(letter), x, keys_y - key_size * 0.04));
    sprites.push_back(centred(fitted_text(option.label, label, width * 0.92, text_height), x, labels_y));
    x += width;
  }
  return sprites;
}

std::vector<Sprite> ScreenPainter::paint_part(const screen::Feedback& feedback) {
  TextStyle style{.size = pixels(feedback_size), .colour = muted, .bold = true};
  if (feedback.verdict == screen::Verdict::correct) style.colour = green;
  if (feedback.verdict == screen::Verdict::wrong) style.colour = red;
  return only(centred(fitted_text(feedback.text, style, line_width, feedback_height), 0, feedback_y));
}

int ScreenPainter::pixels(double units) const { return std::max(1, static_cast<int>(std::lround(units * unit_))); }

Sprite ScreenPainter::centred(Surface surface, double x, double y) const {
  const SDL_Rect place{static_cast<int>(std::lround(x * unit_)) + (size_.x - surface->w) / 2,
                       static_cast<int>(std::lround(y * unit_)) + (size_.y - surface->h) / 2, surface->w, surface->h};
  return {std::move(surface), place};
}

// Long text shrinks rather than run off the screen or into its neighbours.
Surface ScreenPainter::fitted_text(const std::string& text, TextStyle style, double width, double height) {
  style.max_width = pixels(width);
  for (;; style.size = style.size * 9 / 10) {
    Surface painted = text_.paint(text, style);
    if (painted->h <= pixels(height) || style.size <= 4) return painted;
  }
}

}  // namespace kindred
