#include "runtime/console/report_window.hpp"

#include <imgui.h>

#include <algorithm>
#include <optional>

#include "runtime/console/document_view.hpp"
#include "runtime/console/fonts.hpp"
#include "runtime/console/gui_window.hpp"
#include "runtime/display/input/keyboard.hpp"

namespace kindred {
namespace {

constexpr float page_width = 1072;  // three charts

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
  GuiWindow window("Kindred report", 1160);
  SDL_StopTextInput();  // an input method could swallow the keys
  std::optional<DocumentView> view;
  window.load_fonts([&] { view.emplace(document); });
  // Layout takes a few frames to settle after an event. Then the window sleeps until the next one.
  constexpr int frames_to_settle = 3;
  for (int frames = frames_to_settle;; --frames) {
    float scroll = 0;
    if (frames == 0) SDL_WaitEvent(nullptr);
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      const auto command = event.type == SDL_KEYDOWN ? command_of(event.key.keysym) : std::nullopt;
      if (asks_to_close(event) || command == Command::quit || command == Command::pause) return;
      pass_to_imgui(event);
      if (event.type == SDL_KEYDOWN) scroll += scroll_by(event.key.keysym.sym);
      frames = frames_to_settle;
    }
    frames = std::max(frames, 1);
    if (has_new_characters()) window.load_fonts([&] { view.emplace(document); });
    window.draw([&] { draw_page(*view, scroll); });
  }
}

}  // namespace kindred
