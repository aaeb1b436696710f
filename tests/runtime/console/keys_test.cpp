#include "runtime/console/keys.hpp"

#include <doctest/doctest.h>
#include <imgui.h>

#include <memory>
#include <string>
#include <string_view>

namespace kindred::console {
namespace {

// A page of controls, each named by a letter. Capitals are text fields, and the others are buttons.
class LetteredPage {
 public:
  LetteredPage() {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {400, 400};
    io.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
#if IMGUI_VERSION_NUM < 19000
    io.KeyMap[ImGuiKey_Space] = SDL_SCANCODE_SPACE;
#endif
    io.Fonts->Build();
  }

  // Returns the control that has the focus.
  char draw(std::string_view controls) {
    char focused = '-';
    ImGui::NewFrame();
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("page");
    for (const char letter : controls) {
      const std::string label(1, letter);
      ui::tab_stop(letter < 'a' ? ImGui::InputText(label.c_str(), text_.data(), text_.size())
                                : ImGui::Button(label.c_str()));
      if (ImGui::IsItemFocused()) focused = letter;
    }
    ImGui::End();
    ui::end_frame();
    ImGui::Render();
    return focused;
  }

  char tab(std::string_view controls, SDL_Keymod held = KMOD_NONE) {
    SDL_Event event{.key = {.type = SDL_KEYDOWN}};
    event.key.keysym.sym = SDLK_TAB;
    event.key.keysym.mod = held;
    ui::take_key(event);
    draw(controls);
    return draw(controls);
  }

 private:
  std::unique_ptr<ImGuiContext, void (*)(ImGuiContext*)> context_{ImGui::CreateContext(), ImGui::DestroyContext};
  std::string text_ = std::string(8, '\0');
};

// Later versions of Dear ImGui move the focus themselves.
TEST_CASE("Tab goes round the controls in order, also while others come and go" *
          doctest::skip(IMGUI_VERSION_NUM >= 19000)) {
  LetteredPage page;
  for (int frame = 0; frame < 3; ++frame) page.draw("aBcD");
  REQUIRE(page.draw("aBcD") == 'a');
  std::string visited;
  for (const char* controls : {"aBcD", "xaBcD", "aBcD", "aBcD"}) visited += page.tab(controls);
  CHECK(visited == "BcDa");
  visited.clear();
  for (const char* controls : {"aBcDx", "aBcDx", "yzaBcD", "aBcD", "aBcD"}) visited += page.tab(controls, KMOD_LSHIFT);
  CHECK(visited == "xDcBa");
}

}  // namespace
}  // namespace kindred::console
