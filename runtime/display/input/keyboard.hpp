#pragma once

#include <SDL_keyboard.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "runtime/session/devices.hpp"

namespace kindred {

// What a schedule calls this key. Keys go by their place on a US keyboard, and the keypad's count as the main ones.
std::string key_name(SDL_Scancode place);
// What this keyboard prints on the key that a schedule calls `key`.
std::string printed_on_key(const std::string& key);
std::optional<Command> command_of(const SDL_Keysym& key);

// When a key that arrived `now` was pressed, from the X server's 32-bit stamp in milliseconds. Nothing if the stamp
// cannot be from this machine's clock, as with a remote server.
std::optional<std::chrono::steady_clock::time_point> x11_key_time(std::uint32_t stamp,
                                                                  std::chrono::steady_clock::time_point now);

}  // namespace kindred
