#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "runtime/display/steady_clock.hpp"
#include "runtime/session/devices.hpp"

union SDL_Event;

namespace kindred {

// What this keyboard's layout prints on the key that a schedule calls `key`. Keys go by their place on a US keyboard.
std::string key_label(const std::string& key);

// When a key was pressed, from the X server's 32-bit stamp in milliseconds. Nothing if the stamp cannot be from this
// machine's clock, as with a remote server.
std::optional<std::chrono::steady_clock::time_point> x11_key_time(std::uint32_t stamp,
                                                                  std::chrono::steady_clock::time_point now);

// SDL's events as a session's input. Use it on the thread that opened the window.
class Keyboard final : public Input {
 public:
  // `repaint` is called when the window was uncovered or resized.
  Keyboard(const SteadyClock& clock, std::function<void()> repaint);

  std::optional<InputEvent> wait_until(Seconds deadline) override;

 private:
  std::optional<InputEvent> translate(const SDL_Event& event);
  Seconds time_of_key(const SDL_Event& event);

  const SteadyClock& clock_;
  std::function<void()> repaint_;
  std::optional<std::uint32_t> x11_stamp_;  // of the key event that SDL delivers next
};

}  // namespace kindred
