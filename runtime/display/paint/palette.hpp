#pragma once

#include "runtime/display/paint/grating.hpp"
#include "runtime/stimuli/stimulus_set.hpp"

// The colours of the participant's screens.
namespace kindred {

inline constexpr SDL_Color screen_background{0xF4, 0xF5, 0xF7, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color screen_ink{0x1C, 0x25, 0x30, SDL_ALPHA_OPAQUE};
inline constexpr SDL_Color muted_ink{0x4A, 0x55, 0x62, SDL_ALPHA_OPAQUE};

// A study of gratings is grey throughout, so that the eyes stay adapted to their mean.
inline SDL_Color background_for(const StimulusSet& set) {
  return set.kind == StimulusSet::Kind::gratings ? grating_grey : screen_background;
}

}  // namespace kindred
