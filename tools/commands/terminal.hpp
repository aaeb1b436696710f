#pragma once

#include <string>

#include "runtime/app/use_cases/observer.hpp"

namespace kindred::commands {

// Draws on standard error: in place on a terminal, and a line for every tenth elsewhere.
Progress progress_bar(std::string label);
// A result goes to standard output, and the rest to standard error.
void print_remark(const Remark& remark);
inline Observer terminal() { return {progress_bar, print_remark}; }

}  // namespace kindred::commands
