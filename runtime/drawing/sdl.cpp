#include "runtime/drawing/sdl.hpp"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

namespace kindred {

void throw_sdl_error(std::string_view action) {
  throw std::runtime_error(fmt::format("Could not {}: {}", action, SDL_GetError()));
}

Surface clear_surface(int width, int height) {
  return own(SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32), "make room for a picture");
}

Surface surface_from(const void* pixels, int width, int height) {
  Surface surface = clear_surface(width, height);
  std::memcpy(surface->pixels, pixels, sizeof(SDL_Color) * width * height);
  return surface;
}

bool video_is_visible() {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return driver != "offscreen" && driver != "dummy";
}

}  // namespace kindred
