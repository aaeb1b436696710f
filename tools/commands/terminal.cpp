#include "tools/commands/terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/platform/system.hpp"

namespace kindred::commands {

Progress progress_bar(std::string label) {
  const bool in_place = standard_error_is_terminal();
  return [label = std::move(label), in_place, shown = -1](double share) mutable {
    constexpr int width = 30;
    const int step = in_place ? 1 : 10;
    const int percent = std::clamp(static_cast<int>(share * 100), 0, 100) / step * step;
    if (percent == std::exchange(shown, percent)) return;
    fmt::print(stderr, "{}{} [{:<{}}] {:3}%{}", in_place ? "\r" : "", label, std::string(percent * width / 100, '#'),
               width, percent, in_place && percent < 100 ? "" : "\n");
  };
}

void print_remark(const Remark& remark) {
  fmt::print(remark.kind == Remark::Kind::result ? stdout : stderr, "{}\n", remark.labelled());
  std::fflush(stdout);
}

void observe(bool json, const std::function<void(const Observer&)>& work) {
  if (!json) return work(terminal());
  const Observer console{progress_bar,
                         [](const Remark& remark) { print_remark({Remark::Kind::result, json_line(remark)}); }};
  try {
    work(console);
  } catch (const std::exception& error) {
    console.tell({Remark::Kind::error, error.what()});
    throw;
  }
}

}  // namespace kindred::commands
