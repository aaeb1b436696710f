#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <string_view>

#include "models/core/errors.hpp"

namespace kindred {

// What each system says of a serial port that it cannot use.
struct SerialFaults {
  std::filesystem::path device;
  std::string_view key;  // with which the profile's keys for this port begin

  [[nodiscard]] InputError other(std::string_view problem_and_remedy) const {
    return InputError{fmt::format("{}: {}", device.string(), problem_and_remedy)};
  }
  [[nodiscard]] InputError absent(std::string_view cause) const {
    return other(fmt::format(R"(cannot be opened ({}). Plug the device in, or correct "{}-port" in this PC's profile.)",
                             cause, key));
  }
  [[nodiscard]] InputError not_serial() const {
    return other(fmt::format(R"(is not a serial port. Correct "{}-port" in this PC's profile.)", key));
  }
  [[nodiscard]] InputError wrong_rate(int baud) const {
    return other(
        fmt::format(R"(cannot run at {} baud. Set "{}-baud" to a usual rate, such as 9600 or 115200.)", baud, key));
  }
};

}  // namespace kindred
