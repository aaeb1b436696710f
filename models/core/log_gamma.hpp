#pragma once

#include <cmath>
#include <mutex>

namespace kindred::models {

// Use this in place of std::lgamma, which also writes a global and so is unsafe on several threads.
inline double log_gamma(double x) {
  static std::mutex sign_of_gamma;
  const std::scoped_lock lock(sign_of_gamma);
  return std::lgamma(x);
}

}  // namespace kindred::models
