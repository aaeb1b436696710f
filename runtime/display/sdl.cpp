#include "runtime/display/sdl.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace kindred {

void throw_sdl_error(std::string_view action) {
  throw std::runtime_error(fmt::format("Could not {}: {}", action, SDL_GetError()));
}

bool video_is_visible() {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return driver != "offscreen" && driver != "dummy";
}

}  // namespace kindred
