#pragma once

#include "runtime/drawing/sdl.hpp"

// Of two RGBA32 pictures of the same size.
namespace kindred {

bool look_the_same(const SDL_Surface& one, const SDL_Surface& other);
// What the two have in common, with flat grey wherever they differ. It is the same whichever comes first.
Surface without_differences(const SDL_Surface& picture, const SDL_Surface& other);
// The part of `picture` around its differences from `other`. All of it, if there are none.
Surface around_differences(const SDL_Surface& picture, const SDL_Surface& other);

}  // namespace kindred
