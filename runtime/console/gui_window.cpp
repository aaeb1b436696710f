#include "runtime/console/gui_window.hpp"

#include <SDL_opengl.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#if IMGUI_VERSION_NUM < 19000
#include <backends/imgui_impl_sdl.h>
#else
#include <backends/imgui_impl_sdl2.h>
#endif

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace kindred {
namespace {

// Draws the glyphs again with `scale` pixels to a point, and keeps their measures in points.
void sharpen_fonts(ImFontAtlas& atlas, float scale) {
  ImFontGlyphRangesBuilder characters;
  for (const ImFont* font : atlas.Fonts) {
    for (const ImFontGlyph& glyph : font->Glyphs) characters.AddChar(glyph.Codepoint);
  }
  ImVector<ImWchar> ranges;
  characters.BuildRanges(&ranges);
  for (ImFontConfig& config : atlas.ConfigData) {
    config.SizePixels *= scale;
    config.GlyphRanges = ranges.Data;
    config.OversampleH = 1;
  }
  atlas.Build();
  for (ImFont* font : atlas.Fonts) {
    font->FontSize /= scale;
    for (ImFontGlyph& glyph : font->Glyphs) {
      for (float* measure : {&glyph.AdvanceX, &glyph.X0, &glyph.Y0, &glyph.X1, &glyph.Y1}) *measure /= scale;
    }
    font->BuildLookupTable();
  }
}

}  // namespace

GuiWindow::VideoUse::VideoUse() {
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) throw_sdl_error("open the display");
  if (!video_is_visible()) throw std::runtime_error("The display cannot be reached.");
}
GuiWindow::VideoUse::~VideoUse() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }

GuiWindow::GuiWindow(const char* title, int width) {
  SDL_Rect room{0, 0, 1024, 768};
  SDL_GetDisplayUsableBounds(0, &room);
  scale_ = std::max(1.0F, std::round(static_cast<float>(std::min(room.w, room.h)) / 1080 * 4) / 4);
  const auto pixels = [this](int points) { return static_cast<int>(static_cast<float>(points) * scale_); };
  window_ = own(SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, std::min(room.w, pixels(width)),
                                 room.h * 9 / 10, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE),
                "open a window");
  SDL_SetWindowMinimumSize(window_.get(), std::min(room.w, pixels(width * 2 / 3)), pixels(480));
  graphics_.reset(SDL_GL_CreateContext(window_.get()));
  if (!graphics_) throw_sdl_error("start OpenGL");
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
#if IMGUI_VERSION_NUM >= 19000
  ImGui::GetIO().ConfigInputTrickleEventQueue = false;  // or it would act on the pointer before that is scaled
#endif
  ImGui::StyleColorsLight();
  ImGuiStyle& style = ImGui::GetStyle();
  style.Colors[ImGuiCol_WindowBg] = {1, 1, 1, 1};
  style.WindowBorderSize = 0;
  style.CellPadding = {8, 5};
  ImGui_ImplSDL2_InitForOpenGL(window_.get(), graphics_.get());
  ImGui_ImplOpenGL3_Init();
  ImGui_ImplOpenGL3_CreateDeviceObjects();
}

GuiWindow::~GuiWindow() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
}

void GuiWindow::load_fonts(const std::function<void()>& add) const {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  atlas.Clear();
  add();
  atlas.Build();
  if (scale_ != 1) sharpen_fonts(atlas, scale_);
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

void GuiWindow::draw(const std::function<void()>& contents) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplSDL2_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  const auto scaled = [](ImVec2 size, float factor) { return ImVec2(size.x * factor, size.y * factor); };
  io.DisplaySize = scaled(io.DisplaySize, 1 / scale_);
  io.DisplayFramebufferScale = scaled(io.DisplayFramebufferScale, scale_);
#if IMGUI_VERSION_NUM < 19000
  if (ImGui::IsMousePosValid()) io.MousePos = scaled(io.MousePos, 1 / scale_);
#else
  SDL_Point mouse{-1, -1};
  if (SDL_GetMouseFocus() == window_.get()) SDL_GetMouseState(&mouse.x, &mouse.y);
  io.AddMousePosEvent(static_cast<float>(mouse.x) / scale_, static_cast<float>(mouse.y) / scale_);
#endif
  ImGui::NewFrame();
  contents();
  ImGui::Render();
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  SDL_GL_SwapWindow(window_.get());
}

void pass_to_imgui(const SDL_Event& event) { ImGui_ImplSDL2_ProcessEvent(&event); }

bool asks_to_close(const SDL_Event& event) {
  return event.type == SDL_QUIT || (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE);
}

float scroll_by(SDL_Keycode key) {
  constexpr float line_step = 60;
  constexpr float all_the_way = 1e7;
  const float page = ImGui::GetIO().DisplaySize.y * 0.8F;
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

}  // namespace kindred
