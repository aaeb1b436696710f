#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

struct SDL_SysWMEvent;

// When a key went down, by the system's own stamp. Only the windowed library has these.
namespace kindred {

// From now until SDL quits, the system's own event comes before each of SDL's.
void ask_for_key_stamps();

// For time_of_stamp(), if this is the system's event for a key press or a click.
std::optional<std::uint32_t> key_stamp(const SDL_SysWMEvent& event);

// For a key that arrived `now`. Nothing if the stamp cannot be from this machine's clock, as with a remote display.
std::optional<std::chrono::steady_clock::time_point> time_of_stamp(std::uint32_t stamp,
                                                                   std::chrono::steady_clock::time_point now);

}  // namespace kindred
