#pragma once

#include <chrono>

#include "runtime/session/devices.hpp"

namespace kindred {

// Real time since this object was made.
class SteadyClock final : public Clock {
 public:
  [[nodiscard]] Seconds now() const override { return at(std::chrono::steady_clock::now()); }
  [[nodiscard]] Seconds at(std::chrono::steady_clock::time_point moment) const {
    return std::chrono::duration<Seconds>(moment - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace kindred
