#pragma once

#include "runtime/drawing/sdl.hpp"
#include "runtime/drawing/svg/svg_layer.hpp"

namespace kindred {

// As RGBA32 pixels. The longer side is `size`, or rounded up to one pixel more.
Surface draw_svg(const SvgDrawing& drawing, int size);

// One pixel laid on another, both with straight alpha. SDL's own blending takes the lower one to be opaque, which
// darkens edges that lie over a clear background.
SDL_Color over(SDL_Color upper, SDL_Color lower);

}  // namespace kindred
