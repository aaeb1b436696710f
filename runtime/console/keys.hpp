#pragma once

#include <SDL_events.h>

// The console's keyboard, the same on every version of Dear ImGui.
namespace kindred::console::ui {

// Takes a key's going down or up in place of Dear ImGui. Give it at most one between frames.
void take_key(SDL_Event event);
void end_frame();

// Whether Ctrl and this key were pressed for this frame.
bool shortcut(SDL_Scancode key);
// Lets Tab reach the control that was just drawn, and hands its result on.
bool tab_stop(bool result);

}  // namespace kindred::console::ui
