#include "runtime/console/keys.hpp"

#include <imgui.h>

#include <utility>

#include "runtime/console/gui_window.hpp"

namespace kindred::console::ui {
namespace {

// In Dear ImGui 1.86, Tab stops only at text fields, and only Space uses a control.
constexpr bool needs_help = IMGUI_VERSION_NUM < 19000;

// Tab's stops are numbered as they are drawn.
struct Frame {
  SDL_Scancode shortcut = SDL_SCANCODE_UNKNOWN;
  int wanted = -1;
  int focused = -1;
  int stops = 0;
};
Frame last_frame;
Frame this_frame;

int next_stop(bool backwards) {
  if (backwards) return (last_frame.focused > 0 ? last_frame.focused : last_frame.stops) - 1;
  return last_frame.focused + 1 < last_frame.stops ? last_frame.focused + 1 : 0;
}

}  // namespace

void take_key(SDL_Event event) {
  SDL_Keysym& key = event.key.keysym;
  const bool down = event.type == SDL_KEYDOWN;
  const bool control = (key.mod & KMOD_CTRL) != 0;
  const bool shift = (key.mod & KMOD_SHIFT) != 0;
  if (down && control && event.key.repeat == 0) this_frame.shortcut = key.scancode;
  if (down && key.sym == SDLK_RETURN && (control || event.key.repeat != 0)) return;
  if (needs_help && key.sym == SDLK_TAB) {
    if (down && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) this_frame.wanted = next_stop(shift);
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

void end_frame() { last_frame = std::exchange(this_frame, {}); }

bool shortcut(SDL_Scancode key) { return key == this_frame.shortcut; }

bool tab_stop(bool result) {
  if (ImGui::GetStyle().Alpha < 1) return result;  // it is disabled
  if (ImGui::IsItemFocused()) this_frame.focused = this_frame.stops;
  if (this_frame.stops++ == this_frame.wanted) ImGui::SetKeyboardFocusHere(-1);
  return result;
}

}  // namespace kindred::console::ui
