#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "models/core/stimulus.hpp"
#include "runtime/display/paint/sdl.hpp"
#include "runtime/display/paint/text_painter.hpp"
#include "runtime/stimuli/stimulus_set.hpp"

namespace kindred {

// Composes a set's items at one size. Needs no display, and no SDL_Init.
class StimulusPainter {
 public:
  // `size` is the side of the square, in pixels, into which items are fitted. The typeface is for words.
  StimulusPainter(StimulusSet set, int size, Typeface typeface = {});

  // StimulusSet::Kind says what `displayed` and `name` mean. The result is SDL_PIXELFORMAT_RGBA32
  // with straight alpha on a clear background, to be shown unscaled. Throws InputError if a layer cannot be decoded or
  // has other proportions than the rest.
  Surface paint(const models::Stimulus& displayed, const std::string& name = {});

 private:
  // The part of a layer that is not clear, and where it lies in the square.
  struct Patch {
    Surface pixels;
    SDL_Rect place{};
  };
  const Patch& patch_for(const LayerPicture& picture);
  Surface stack(const std::vector<LayerPicture>& pictures);
  Surface paint_finished(const StimulusFile& file);
  Surface paint_word(const std::string& word);

  StimulusSet set_;
  int size_;
  Typeface typeface_;
  std::unique_ptr<TextPainter> text_;  // made for the first word, as finding the fonts takes time
  std::optional<SDL_Rect> page_;       // where the layers' common page lies in the square
  std::map<LayerPicture, Patch> patches_;
  std::map<std::string, Surface> finished_;  // by file, as a photograph takes longer to decode than a trial can wait
};

}  // namespace kindred
