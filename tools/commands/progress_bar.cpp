#include "tools/commands/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace kindred::commands {

Progress progress_bar(std::string label) {
  const bool terminal = isatty(STDERR_FILENO) != 0;
  return [label = std::move(label), terminal, shown = -1](double share) mutable {
    constexpr int width = 30;
    const int step = terminal ? 1 : 10;
    const int percent = std::clamp(static_cast<int>(share * 100), 0, 100) / step * step;
    if (percent == std::exchange(shown, percent)) return;
    fmt::print(stderr, "{}{} [{:<{}}] {:3}%{}", terminal ? "\r" : "", label, std::string(percent * width / 100, '#'),
               width, percent, terminal && percent < 100 ? "" : "\n");
  };
}

}  // namespace kindred::commands
