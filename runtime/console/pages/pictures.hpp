#pragma once

#include <map>
#include <memory>

#include "runtime/drawing/sdl.hpp"

namespace kindred::console {

// Pictures on the graphics card. Each stays there until its owner has gone.
class Textures {
 public:
  Textures() = default;
  ~Textures();
  Textures(const Textures&) = delete;
  Textures& operator=(const Textures&) = delete;

  void draw(const std::shared_ptr<const void>& owner, const SDL_Surface& picture, float width);
  void drop_unowned();  // between frames

 private:
  struct Held {
    std::weak_ptr<const void> owner;
    unsigned name = 0;
  };
  std::map<const SDL_Surface*, Held> held_;
};

}  // namespace kindred::console
