#pragma once

#include <functional>
#include <string>

#include "models/core/progress.hpp"

namespace kindred {

// Something for the user to read while the work goes on. An aside is of use only at a terminal. A verdict is
// for the experimenter's eyes alone, and has a line for each test.
struct Remark {
  enum class Kind { result, notice, warning, error, aside, verdict };
  Kind kind = Kind::result;
  std::string text;

  [[nodiscard]] std::string labelled() const {
    if (kind == Kind::verdict) return "\nThe verdict:\n" + text;  // it interrupts a progress bar
    return (kind == Kind::notice ? "Notice: " : kind == Kind::warning ? "WARNING: " : "") + text;
  }
};

// How a use case reaches whoever asked for it. Throwing from a stage's Progress interrupts the work.
struct Observer {
  std::function<Progress(const std::string& name)> stage;
  std::function<void(const Remark&)> tell = [](const Remark&) {};
};

}  // namespace kindred
