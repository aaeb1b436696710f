#pragma once

#include "runtime/drawing/sdl.hpp"

// Of RGBA32 pictures in sRGB. Pixels are averaged in linear light, and weighted by alpha, so that the colour of clear
// ones never leaks into an edge.
namespace kindred {

// The largest size of this shape that fits.
SDL_Point fitted_size(SDL_Point shape, SDL_Point room);

Surface resized(const SDL_Surface& picture, SDL_Point size);
// No wider or higher than `side`, and never enlarged.
Surface shrunk_to(Surface picture, int side);
// A pixel for each block of about `factor` by `factor`. It is several times as fast as `resized`, but rougher, so it
// suits the first part of a long way down.
Surface in_blocks(const SDL_Surface& picture, int factor);

// On a clear square of this side.
Surface in_middle(const SDL_Surface& picture, int size);

}  // namespace kindred
