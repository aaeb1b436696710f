#pragma once

#include <string>

#include "runtime/drawing/sdl.hpp"
#include "runtime/drawing/text_painter.hpp"

namespace kindred {

// Pixels with straight alpha, and where they go. Only a plain colour, which is a single pixel, is ever stretched.
struct Sprite {
  Surface pixels;
  SDL_Rect place{};
};

Sprite plain_sprite(SDL_Color colour, SDL_Rect place);

inline constexpr double patch_size = 0.07;  // the photodiode's, in a Layout's units

// Places things in one size of window. Its unit is the height of the largest 4:3 area in the window, and positions are
// measured right and down from the middle.
class Layout {
 public:
  explicit Layout(SDL_Point size, Typeface typeface = {});

  [[nodiscard]] SDL_Point size() const { return size_; }
  [[nodiscard]] int pixels(double units) const;
  [[nodiscard]] double units(int pixels) const { return pixels / unit_; }
  [[nodiscard]] SDL_Rect area(double x, double y, double width, double height) const;  // centred on x, y
  [[nodiscard]] Sprite centred(Surface surface, double x, double y) const;
  // Long text shrinks rather than run off the screen or into its neighbours.
  Surface fitted_text(const std::string& text, TextStyle style, double width, double height);
  int size_to_fit(const std::string& text, TextStyle style, double width, double height);  // see TextPainter's

 private:
  [[nodiscard]] SDL_Rect around(double x, double y, int width, int height) const;

  SDL_Point size_;
  double unit_;
  TextPainter text_;
};

}  // namespace kindred
