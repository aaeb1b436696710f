#pragma once

#include <chrono>
#include <functional>
#include <optional>

struct SDL_Window;

// What only the system knows of a window. Only the windowed library has these.
namespace kindred {

// Waits until every frame presented so far is on the display, and gives the driver's time for the last. Nothing if it
// could not wait.
using AwaitFlip = std::function<std::optional<std::chrono::steady_clock::time_point>()>;
// For a window whose renderer has just been made. Empty where the driver does not report its flips.
AwaitFlip flip_reports(SDL_Window& window);

// Whether the window's X server says that it is Xwayland.
bool announces_xwayland(SDL_Window& window);

}  // namespace kindred
