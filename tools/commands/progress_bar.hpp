#pragma once

#include <string>

#include "models/core/progress.hpp"

namespace kindred::commands {

// Draws on standard error: in place on a terminal, and a line for every tenth elsewhere.
Progress progress_bar(std::string label);

}  // namespace kindred::commands
