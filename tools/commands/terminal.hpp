#pragma once

#include <string>

#include "runtime/app/use_cases/observer.hpp"

namespace kindred::commands {

// Draws on standard error: in place on a terminal, and a line for every tenth elsewhere.
Progress progress_bar(std::string label);
// A result goes to standard output, and the rest to standard error.
void print_remark(const Remark& remark);
inline Observer terminal() { return {progress_bar, print_remark}; }
// Has the work observed by the terminal or, as `json`, by the console that started this process.
void observe(bool json, const std::function<void(const Observer&)>& work);

}  // namespace kindred::commands
