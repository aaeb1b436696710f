#include "runtime/console/report_window.hpp"

#include <SDL_opengl.h>
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#include <imgui.h>

#include <algorithm>

#include "runtime/console/document_view.hpp"
#include "runtime/display/sdl.hpp"

namespace kindred {
namespace {

constexpr float page_width = 1072;  // three charts
constexpr float line_step = 60;

class VideoUse {
 public:
  VideoUse() {
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) throw_sdl_error("open the display");
  }
  ~VideoUse() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }
  VideoUse(const VideoUse&) = delete;
  VideoUse& operator=(const VideoUse&) = delete;
};

// A window with Dear ImGui running in it.
class GuiWindow {
 public:
  explicit GuiWindow(const char* title) {
    SDL_Rect room{0, 0, 1024, 768};
    SDL_GetDisplayUsableBounds(0, &room);
    window_ = own(SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, std::min(room.w, 1160),
                                   room.h * 9 / 10, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE),
                  "open the report's window");
    SDL_SetWindowMinimumSize(window_.get(), 420, 300);
    graphics_.reset(SDL_GL_CreateContext(window_.get()));
    if (!graphics_) throw_sdl_error("start OpenGL for the report's window");
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::StyleColorsLight();
    ImGuiStyle& style = ImGui::GetStyle();
    style.Colors[ImGuiCol_WindowBg] = {1, 1, 1, 1};
    style.WindowBorderSize = 0;
    style.CellPadding = {8, 5};
    ImGui_ImplSDL2_InitForOpenGL(window_.get(), graphics_.get());
    ImGui_ImplOpenGL3_Init();
    SDL_StopTextInput();  // an input method could swallow the keys
  }
  ~GuiWindow() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
  }
  GuiWindow(const GuiWindow&) = delete;
  GuiWindow& operator=(const GuiWindow&) = delete;

  template <class Contents>
  void draw(const Contents& contents) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
    contents();
    ImGui::Render();
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    SDL_GL_SwapWindow(window_.get());
  }

 private:
  VideoUse video_;
  SdlOwned<SDL_Window> window_;
  std::unique_ptr<void, decltype(&SDL_GL_DeleteContext)> graphics_{nullptr, SDL_GL_DeleteContext};
};

bool closes(const SDL_Event& event) {
  return event.type == SDL_QUIT || (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE) ||
         (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE);
}

float scroll_by(SDL_Keycode key) {
  constexpr float all_the_way = 1e7;
  const float page = ImGui::GetIO().DisplaySize.y - line_step;
  switch (key) {
    case SDLK_UP:
      return -line_step;
    case SDLK_DOWN:
      return line_step;
    case SDLK_PAGEUP:
      return -page;
    case SDLK_PAGEDOWN:
    case SDLK_SPACE:
      return page;
    case SDLK_HOME:
      return -all_the_way;
    case SDLK_END:
      return all_the_way;
    default:
      return 0;
  }
}

void draw_page(const DocumentView& view, float scroll) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(size);
  const float margin = std::max(20, static_cast<int>(size.x - ImGui::GetStyle().ScrollbarSize - page_width) / 2);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {margin, 20});
  ImGui::Begin("report", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  if (scroll != 0) ImGui::SetScrollY(ImGui::GetScrollY() + scroll);
  ImGui::TextDisabled("Arrows, Page Up and Page Down scroll. Escape closes.");
  view.paint();
  ImGui::End();
  ImGui::PopStyleVar();
}

}  // namespace

void show_report(const report::Document& document) {
  GuiWindow window("Kindred report");
  const DocumentView view(document);
  // Layout takes a few frames to settle after an event. Then the window sleeps until the next one.
  constexpr int frames_to_settle = 3;
  for (int frames = frames_to_settle;; --frames) {
    float scroll = 0;
    if (frames == 0) SDL_WaitEvent(nullptr);
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (closes(event)) return;
      ImGui_ImplSDL2_ProcessEvent(&event);
      if (event.type == SDL_KEYDOWN) scroll += scroll_by(event.key.keysym.sym);
      frames = frames_to_settle;
    }
    frames = std::max(frames, 1);
    window.draw([&] { draw_page(view, scroll); });
  }
}

}  // namespace kindred
