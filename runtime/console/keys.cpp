#include "runtime/console/keys.hpp"

#include <imgui.h>

#include <optional>
#include <utility>

#include "runtime/console/gui_window.hpp"

namespace kindred::console::ui {
namespace {

// In Dear ImGui 1.86, Tab stops only at text fields, and only Space uses a control.
constexpr bool needs_help = IMGUI_VERSION_NUM < 19000;

// Tab's target is found while the controls are drawn, since background work adds and removes some between frames.
// Several may be offered the focus in one frame, and the last of them keeps it.
class TabSearch {
 public:
  explicit TabSearch(bool backwards) : backwards_(backwards) {}

  // Asked of each control in turn.
  bool offers_focus(bool has_focus) {
    const bool is_first = std::exchange(at_first_, false);
    if (!backwards_) return std::exchange(passed_focus_, has_focus) || is_first;
    passed_focus_ = passed_focus_ || (has_focus && !is_first);
    return !passed_focus_;
  }

 private:
  bool backwards_;
  bool at_first_ = true;
  bool passed_focus_ = false;
};

struct Frame {
  SDL_Scancode shortcut = SDL_SCANCODE_UNKNOWN;
  std::optional<TabSearch> tab;
};
Frame this_frame;

}  // namespace

void take_key(SDL_Event event) {
  SDL_Keysym& key = event.key.keysym;
  const bool down = event.type == SDL_KEYDOWN;
  const bool control = (key.mod & KMOD_CTRL) != 0;
  const bool shift = (key.mod & KMOD_SHIFT) != 0;
  if (down && control && event.key.repeat == 0) this_frame.shortcut = key.scancode;
  if (down && key.sym == SDLK_RETURN && (control || event.key.repeat != 0)) return;
  if (needs_help && key.sym == SDLK_TAB) {
    if (down && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) this_frame.tab.emplace(shift);
    return;
  }
  if (needs_help && key.sym == SDLK_RETURN && !(down && ImGui::GetIO().WantTextInput)) {
    if (!down) pass_to_imgui(event);
    key.scancode = SDL_SCANCODE_SPACE;
  }
  pass_to_imgui(event);
  if (!needs_help) return;
  ImGui::GetIO().KeyCtrl = control;  // as they were then, not as they are now
  ImGui::GetIO().KeyShift = shift;
}

void end_frame() { this_frame = {}; }

bool shortcut(SDL_Scancode key) { return key == this_frame.shortcut; }

bool tab_stop(bool result) {
  if (ImGui::GetStyle().Alpha < 1) return result;  // it is disabled
  if (this_frame.tab && this_frame.tab->offers_focus(ImGui::IsItemFocused())) ImGui::SetKeyboardFocusHere(-1);
  return result;
}

}  // namespace kindred::console::ui
