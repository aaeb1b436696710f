#pragma once

#include <cstddef>
#include <vector>

namespace kindred::models {

// One value for each feature; binary features are 0 or 1.
using Stimulus = std::vector<double>;

inline constexpr std::size_t max_features = 32;

}  // namespace kindred::models
