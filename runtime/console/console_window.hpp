#pragma once

#include "runtime/console/console.hpp"

namespace kindred::console {

// Why no window can be opened; empty if one can.
std::string display_problem();

// Opens the console's window, and returns when that is closed. Its title names the page, or else the work under way.
void show_console(Console& console);

}  // namespace kindred::console
