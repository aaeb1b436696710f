#include "runtime/console/pages/pictures.hpp"

#include <SDL_opengl.h>
#include <imgui.h>

#include <bit>

namespace kindred::console {

Textures::~Textures() {
  for (const auto& [picture, held] : held_) glDeleteTextures(1, &held.name);
}

void Textures::drop_unowned() {
  std::erase_if(held_, [](const auto& entry) {
    if (entry.second.owner.expired()) glDeleteTextures(1, &entry.second.name);
    return entry.second.owner.expired();
  });
}

void Textures::draw(const std::shared_ptr<const void>& owner, const SDL_Surface& picture, float width) {
  Held& held = held_[&picture];
  if (held.name == 0) {
    held.owner = owner;
    glGenTextures(1, &held.name);
    glBindTexture(GL_TEXTURE_2D, held.name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, picture.w, picture.h, 0, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels);
  }
  ImGui::Image(std::bit_cast<void*>(std::uintptr_t{held.name}),
               {width, width * static_cast<float>(picture.h) / static_cast<float>(picture.w)});
}

}  // namespace kindred::console
