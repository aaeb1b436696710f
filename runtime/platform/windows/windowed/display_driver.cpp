#include "runtime/platform/display_driver.hpp"

namespace kindred {

// OpenGL on Windows does not say when a frame reached the display.
AwaitFlip flip_reports(SDL_Window& /*window*/) { return {}; }

bool announces_xwayland(SDL_Window& /*window*/) { return false; }

}  // namespace kindred
