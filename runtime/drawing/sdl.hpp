#pragma once

#include <SDL.h>

#include <memory>
#include <string_view>

namespace kindred {

struct SdlDeleter {
  void operator()(SDL_Surface* surface) const { SDL_FreeSurface(surface); }
  void operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }
  void operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
  void operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
};
template <class Resource>
using SdlOwned = std::unique_ptr<Resource, SdlDeleter>;
using Surface = SdlOwned<SDL_Surface>;

// The window was uncovered or resized.
inline bool needs_repaint(const SDL_Event& event) {
  return event.type == SDL_WINDOWEVENT &&
         (event.window.event == SDL_WINDOWEVENT_EXPOSED || event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED);
}

// Throws SDL's last error, as "Could not <action>: ...".
[[noreturn]] void throw_sdl_error(std::string_view action);

// Once video has started. Without a desktop, SDL would carry on with windows that nobody can see.
bool video_is_visible();

template <class Resource>
SdlOwned<Resource> own(Resource* resource, std::string_view action) {
  if (resource == nullptr) throw_sdl_error(action);
  return SdlOwned<Resource>(resource);
}

// SDL_PIXELFORMAT_RGBA32, and transparent.
Surface clear_surface(int width, int height);

// A copy of RGBA32 pixels, which lie row after row.
Surface surface_from(const void* pixels, int width, int height);

// Of a surface with four bytes to a pixel.
inline SDL_Color* row_of(const SDL_Surface& surface, int y) {
  return reinterpret_cast<SDL_Color*>(static_cast<Uint8*>(surface.pixels) + y * surface.pitch);
}

}  // namespace kindred
