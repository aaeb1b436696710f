#include "runtime/display/keyboard.hpp"

#include <SDL.h>

#include <algorithm>
#include <utility>

#include "runtime/common/text.hpp"
#include "runtime/display/x11_keys.hpp"

namespace kindred {
namespace {

using namespace std::chrono_literals;

// SDL notices a signal only when it wakes.
constexpr Seconds longest_sleep = 0.1;

// SDL names places on the keyboard much as schedules do: "F", "1", "Space", "Left", "Keypad 1".
std::string key_name(SDL_Scancode place) {
  if (place == SDL_SCANCODE_KP_ENTER) place = SDL_SCANCODE_RETURN;
  constexpr std::string_view keypad = "keypad ";
  const std::string name = ascii_lower(SDL_GetScancodeName(place));
  return name.starts_with(keypad) ? name.substr(keypad.size()) : name;
}

// A chord goes by the letter on the key or, where the layout has no Latin letters, by its place.
std::optional<Command> chord_of(const SDL_Keysym& key) {
  if ((key.mod & KMOD_CTRL) == 0 || (key.mod & KMOD_SHIFT) == 0) return std::nullopt;
  const std::string letter = key.sym < 128 ? std::string(1, static_cast<char>(key.sym)) : key_name(key.scancode);
  if (letter == "q") return Command::quit;
  if (letter == "r") return Command::open_report;
  return std::nullopt;
}

}  // namespace

std::string key_label(const std::string& key) {
  const SDL_Scancode place = SDL_GetScancodeFromName(key.c_str());
  const bool letter = place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z;
  return letter ? SDL_GetKeyName(SDL_GetKeyFromScancode(place)) : SDL_GetScancodeName(place);
}

std::optional<std::chrono::steady_clock::time_point> x11_key_time(std::uint32_t stamp,
                                                                  std::chrono::steady_clock::time_point now) {
  const auto whole_now = std::chrono::floor<std::chrono::milliseconds>(now);
  // Unsigned, so that it stays right when the stamp wraps round after 49 days.
  const std::chrono::milliseconds age(static_cast<std::uint32_t>(whole_now.time_since_epoch().count() - stamp));
  if (age > 1min) return std::nullopt;
  // The stamp is rounded down, so the middle of its millisecond is the best estimate.
  return std::min<std::chrono::steady_clock::time_point>(whole_now - age + 500us, now);
}

Keyboard::Keyboard(const SteadyClock& clock, std::function<void()> repaint)
    : clock_(clock), repaint_(std::move(repaint)) {
  SDL_StopTextInput();  // an input method could swallow keys
  SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
}

std::optional<InputEvent> Keyboard::wait_until(Seconds deadline) {
  for (;;) {
    // The clock is read first, so that every key pressed before the deadline is found before giving up.
    const Seconds left = deadline - clock_.now();
    SDL_PumpEvents();
    for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;) {
      if (std::optional<InputEvent> input = translate(event)) return input;
    }
    if (left <= 0) return std::nullopt;
    // SDL sleeps in whole milliseconds, and may oversleep; the last one is spent awake.
    if (const int sleep = static_cast<int>(std::min(deadline - clock_.now(), longest_sleep) * 1000) - 1; sleep > 0) {
      SDL_WaitEventTimeout(nullptr, sleep);
    }
  }
}

std::optional<InputEvent> Keyboard::translate(const SDL_Event& event) {
  switch (event.type) {
    case SDL_QUIT:
      return Command::quit;
    case SDL_SYSWMEVENT:
      x11_stamp_ = x11_key_stamp(event.syswm);
      break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_EXPOSED || event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED) {
        repaint_();
      }
      break;
    case SDL_KEYDOWN:
      if (event.key.repeat != 0) break;
      if (const std::optional<Command> command = chord_of(event.key.keysym)) return *command;
      return KeyPress{key_name(event.key.keysym.scancode), time_of_key(event)};
    default:
      break;
  }
  return std::nullopt;
}

// SDL's own stamp says when it fetched the event, not when the key went down, so it serves only where X11's is absent.
Seconds Keyboard::time_of_key(const SDL_Event& event) {
  const auto now = std::chrono::steady_clock::now();
  const auto fetched = now - std::chrono::milliseconds(SDL_GetTicks() - event.key.timestamp);
  const std::optional<std::uint32_t> stamp = std::exchange(x11_stamp_, std::nullopt);
  return clock_.at(stamp ? x11_key_time(*stamp, now).value_or(fetched) : fetched);
}

}  // namespace kindred
