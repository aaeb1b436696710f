#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/drawing/sdl.hpp"

namespace kindred {

// A window with Dear ImGui running in it. Its contents are laid out in points, of which any display is about 1080 high.
class GuiWindow {
 public:
  GuiWindow(const char* title, int width);
  ~GuiWindow();
  GuiWindow(const GuiWindow&) = delete;
  GuiWindow& operator=(const GuiWindow&) = delete;

  void set_title(const std::string& title) { SDL_SetWindowTitle(window_.get(), title.c_str()); }
  // Between frames, replaces the fonts with those that `add` puts in the atlas and builds, made sharp for the display.
  void load_fonts(const std::function<void()>& add) const;
  void draw(const std::function<void()>& contents);

 private:
  struct VideoUse {
    VideoUse();
    ~VideoUse();
    VideoUse(const VideoUse&) = delete;
    VideoUse& operator=(const VideoUse&) = delete;
  };

  VideoUse video_;
  float scale_ = 1;  // pixels to a point
  SdlOwned<SDL_Window> window_;
  std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)> graphics_{nullptr, SDL_GL_DeleteContext};
};

void pass_to_imgui(const SDL_Event& event);
bool asks_to_close(const SDL_Event& event);
// How far this key scrolls a page, in points.
float scroll_by(SDL_Keycode key);

}  // namespace kindred
