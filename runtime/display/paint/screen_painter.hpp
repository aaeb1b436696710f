#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/display/paint/layout.hpp"
#include "runtime/drawing/palette.hpp"
#include "runtime/stimuli/stimulus_set.hpp"
#include "runtime/tasks/screen.hpp"

namespace kindred {

// What a study's screens are made from.
struct ScreenStyle {
  // What is printed on the key that a schedule calls by this name.
  std::function<std::string(const std::string&)> key_label;
  std::vector<StimulusFile> files;  // the pictures on pages
  Typeface typeface;
  std::optional<int> stimulus_pixels;       // if unset, the stimulus follows the window
  std::optional<std::uint8_t> surround;     // as StimulusKind::surround
  std::optional<std::uint32_t> background;  // as Equipment::background
};

// Lays out and paints the participant's screens for one size of window. Needs no display.
class ScreenPainter {
 public:
  ScreenPainter(StimulusSets sets, SDL_Point size, ScreenStyle style);

  [[nodiscard]] SDL_Point size() const { return layout_.size(); }
  [[nodiscard]] SDL_Color background() const { return background_of(style_.surround, style_.background); }
  [[nodiscard]] int stimulus_pixels() const { return stimulus_pixels_; }
  [[nodiscard]] int largest_stimulus() const;           // that stays clear of the prompt, in pixels
  std::vector<Sprite> paint(const screen::Part& part);  // back to front
  [[nodiscard]] const screen::Option* option_at(const screen::Prompt& prompt, SDL_Point pixel);
  [[nodiscard]] const screen::Option* option_at(const screen::Question& question, SDL_Point pixel) const;
  [[nodiscard]] bool is_on_scale(SDL_Point pixel) const;
  [[nodiscard]] std::size_t point_at(const screen::RatingScale& scale, SDL_Point pixel) const;  // the nearest

 private:
  std::vector<Sprite> paint_part(const screen::Page& page);
  std::vector<Sprite> paint_part(const screen::Fixation& fixation);
  std::vector<Sprite> paint_part(const screen::Picture& picture);
  std::vector<Sprite> paint_part(const screen::Prompt& prompt);
  std::vector<Sprite> paint_part(const screen::RatingScale& scale);
  std::vector<Sprite> paint_part(const screen::Marker& marker);
  std::vector<Sprite> paint_part(const screen::Feedback& feedback);
  std::vector<Sprite> paint_part(const screen::Pause& pause);
  std::vector<Sprite> paint_part(const screen::Patch& patch);
  std::vector<Sprite> paint_part(const screen::PilotMark& mark);
  std::vector<Sprite> paint_part(const screen::Question& question);
  void add_form_options(std::vector<Sprite>& sprites, const screen::Question& question);
  void add_typing_box(std::vector<Sprite>& sprites, const screen::Question& question);
  std::vector<Sprite> paint_part(const screen::Mask& mask);
  [[nodiscard]] SDL_Color ink(SDL_Color usual) const { return legible(usual, style_.background); }
  [[nodiscard]] Sprite in_items_place(Surface square, screen::Side side) const;
  [[nodiscard]] Surface paint_file(const std::string& name, SDL_Point room) const;
  Surface paint_item(const screen::Picture& picture);

  // In option_painter.cpp.
  struct OptionPlace;
  std::vector<OptionPlace> places_of(const screen::Prompt& prompt);

  Surface page_picture(const screen::PagePicture& picture, SDL_Point room);
  Sprite paint_question(const std::string& question);
  // A key's cap is `height` square, unless its name needs more, up to `name_width`.
  void add_key(std::vector<Sprite>& sprites, const std::string& key, double x, double y, double height,
               double name_width);

  StimulusSets sets_;
  ScreenStyle style_;
  Layout layout_;
  int stimulus_pixels_;
  std::map<std::size_t, StimulusPainter> stimuli_;  // by set, each made when it is first needed
};

}  // namespace kindred
