#pragma once

#include <map>
#include <optional>

#include "models/core/stimulus.hpp"
#include "runtime/design/stimulus_set.hpp"
#include "runtime/display/sdl.hpp"

namespace kindred {

// A PNG or SVG file, as large as fits the room. Throws InputError if it cannot be decoded.
Surface fitted_picture(const StimulusFile& file, SDL_Point room);

// Composes a set's items at one size. Needs no display, and no SDL_Init.
class StimulusPainter {
 public:
  // `size` is the side of the square, in pixels, into which items are fitted.
  StimulusPainter(StimulusSet set, int size);

  // `displayed` holds a 0 or 1 for each feature of the set, in the set's order. The result is SDL_PIXELFORMAT_RGBA32
  // with straight alpha on a clear background, to be shown unscaled. Throws InputError if a layer cannot be decoded or
  // has other proportions than the rest.
  Surface paint(const models::Stimulus& displayed);

 private:
  // The part of a layer that is not clear, and where it lies in the square.
  struct Patch {
    Surface pixels;
    SDL_Rect place{};
  };
  const Patch& patch_for(const LayerPicture& picture);

  StimulusSet set_;
  int size_;
  std::optional<SDL_Rect> page_;  // where the layers' common page lies in the square
  std::map<LayerPicture, Patch> patches_;
};

}  // namespace kindred
