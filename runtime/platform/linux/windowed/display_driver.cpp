#include "runtime/platform/display_driver.hpp"

#include <GL/glx.h>
#include <SDL_syswm.h>
#include <SDL_version.h>

#include <string_view>

namespace kindred {
namespace {

// Null if the window is not on an X server.
Display* x_server_of(SDL_Window& window) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  const bool on_x11 = SDL_GetWindowWMInfo(&window, &info) == SDL_TRUE && info.subsystem == SDL_SYSWM_X11;
  return on_x11 ? info.info.x11.display : nullptr;
}

}  // namespace

AwaitFlip flip_reports(SDL_Window& window) {
  Display* const server = x_server_of(window);
  if (server == nullptr || glXGetCurrentContext() == nullptr) return {};
  int screen = 0;
  glXQueryContext(server, glXGetCurrentContext(), GLX_SCREEN, &screen);
  const char* const extensions = glXQueryExtensionsString(server, screen);
  if (extensions == nullptr || std::string_view(extensions).find("GLX_OML_sync_control") == std::string_view::npos)
    return {};
  const auto wait_for_swap = reinterpret_cast<PFNGLXWAITFORSBCOMLPROC>(
      glXGetProcAddressARB(reinterpret_cast<const GLubyte*>("glXWaitForSbcOML")));
  if (wait_for_swap == nullptr) return {};
  return [=, drawable = glXGetCurrentDrawable()]() -> std::optional<std::chrono::steady_clock::time_point> {
    std::int64_t time = 0;  // in microseconds of CLOCK_MONOTONIC, which is the steady clock
    std::int64_t frames = 0;
    std::int64_t swaps = 0;
    constexpr std::int64_t every_swap = 0;
    if (wait_for_swap(server, drawable, every_swap, &time, &frames, &swaps) == 0) return std::nullopt;
    return std::chrono::steady_clock::time_point(std::chrono::microseconds(time));
  };
}

bool announces_xwayland(SDL_Window& window) {
  Display* const server = x_server_of(window);
  int unused = 0;
  return server != nullptr && XQueryExtension(server, "XWAYLAND", &unused, &unused, &unused) != 0;
}

}  // namespace kindred
