#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace kindred::models {

// One value for each feature; binary features are 0 or 1.
using Stimulus = std::vector<double>;

inline constexpr std::size_t max_features = 32;

inline bool is_binary(const Stimulus& item) {
  return std::ranges::all_of(item, [](double value) { return value == 0 || value == 1; });
}

}  // namespace kindred::models
