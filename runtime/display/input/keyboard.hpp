#pragma once

#include <SDL_keyboard.h>

#include <optional>
#include <string>

#include "runtime/session/devices.hpp"

namespace kindred {

// What a schedule calls this key. Keys go by their place on a US keyboard, and the keypad's count as the main ones.
std::string key_name(SDL_Scancode place);
// What this keyboard prints on the key that a schedule calls `key`.
std::string printed_on_key(const std::string& key);
std::optional<Command> command_of(const SDL_Keysym& key);

}  // namespace kindred
