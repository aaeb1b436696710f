#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/display/sdl.hpp"
#include "runtime/display/stimulus_painter.hpp"
#include "runtime/display/text_painter.hpp"
#include "runtime/session/screen.hpp"

namespace kindred {

inline constexpr SDL_Color screen_background{0xF4, 0xF5, 0xF7, SDL_ALPHA_OPAQUE};

// Pixels with straight alpha, and where they go, unscaled.
struct Sprite {
  Surface pixels;
  SDL_Rect place{};
};

// Lays out and paints the participant's screens for one size of window. Needs no display.
class ScreenPainter {
 public:
  // What is printed on the key that a schedule calls by this name.
  using KeyLabel = std::function<std::string(const std::string&)>;

  ScreenPainter(const StimulusSet& set, SDL_Point size, KeyLabel key_label);

  [[nodiscard]] SDL_Point size() const { return size_; }
  std::vector<Sprite> paint(const screen::Part& part);  // back to front

 private:
  std::vector<Sprite> paint_part(const screen::Page& page);
  std::vector<Sprite> paint_part(const screen::Fixation& fixation);
  std::vector<Sprite> paint_part(const screen::Picture& picture);
  std::vector<Sprite> paint_part(const screen::Prompt& prompt);
  std::vector<Sprite> paint_part(const screen::Feedback& feedback);

  [[nodiscard]] int pixels(double units) const;
  // Centred on a point given in units from the middle of the window.
  [[nodiscard]] Sprite centred(Surface surface, double x, double y) const;
  Surface fitted_text(const std::string& text, TextStyle style, double width, double height);

  SDL_Point size_;
  double unit_;  // the height of the largest 4:3 area in the window
  KeyLabel key_label_;
  TextPainter text_;
  StimulusPainter stimuli_;
};

}  // namespace kindred
