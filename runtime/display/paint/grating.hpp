#pragma once

#include "runtime/display/paint/sdl.hpp"

namespace kindred {

// The mean light of every grating, and so the colour of the screen around one.
inline constexpr SDL_Color grating_grey{0xC4, 0xC4, 0xC4, SDL_ALPHA_OPAQUE};
// With fewer pixels than this to a cycle, the pixels' own pattern shows in the bars.
inline constexpr int least_pixels_per_cycle = 3;

// An opaque RGBA32 square of grating_grey, `size` pixels wide, with a round patch of bars that fills it. `cycles` lie
// across the patch, and the bars are turned `degrees` anticlockwise from horizontal. The light follows a sine on a
// display that keeps to sRGB.
Surface paint_grating(double cycles, double degrees, int size);

}  // namespace kindred
