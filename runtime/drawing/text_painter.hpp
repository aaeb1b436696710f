#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runtime/drawing/sdl.hpp"
#include "runtime/drawing/typeface.hpp"

namespace kindred {

std::u32string characters_of(std::string_view text);
// For a window that cannot shape text: each line from left to right as it is seen, with Arabic letters joined.
std::string in_visual_order(std::string_view text);

// `start` is the left for most scripts and the right for right-to-left paragraphs.
enum class Alignment { start, centre };

struct TextStyle {
  int size = 24;  // the font's em, in pixels
  SDL_Color colour{0, 0, 0, SDL_ALPHA_OPAQUE};
  bool bold = false;
  Alignment alignment = Alignment::centre;
  int max_width = 0;  // pixels; 0 breaks lines only at '\n'
};

// Draws UTF-8 text, shaped and in reading order. Characters that the font lacks come from another installed font.
// Needs no display.
class TextPainter {
 public:
  explicit TextPainter(Typeface typeface = {});
  ~TextPainter();

  // An ARGB surface as wide as the longest line, transparent around the letters.
  Surface paint(std::string_view text, const TextStyle& style);
  // The largest size, up to the style's, at which the text wraps into `max_width` and `height`. It breaks a word only
  // where keeping it whole would more than halve the size.
  int size_to_fit(std::string_view text, TextStyle style, int height);
  // Throws InputError if no font has one of the text's characters.
  void require_glyphs(std::string_view text);

 private:
  class Fonts;
  std::unique_ptr<Fonts> fonts_;
  bool right_to_left_;
};

}  // namespace kindred
