#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kindred {

// Further columns, by name, that exports carry and analyses ignore.
using Details = std::vector<std::pair<std::string, std::string>>;

// Of a trial: how far its item lies from the prototype. Reports show the answers by it.
inline constexpr std::string_view level_column = "level";

// Of a trial in an adaptive test: "1" if its item was chosen from the answers before it, and "0" if it was fixed.
inline constexpr std::string_view adaptive_column = "adaptive";
// Before a strategy's name, for its probability when such an item was chosen.
inline constexpr std::string_view probability_prefix = "probability_";

// Before a model's name and one of its quantities, in an export with regressors.
inline constexpr std::string_view regressor_prefix = "model_";

inline bool is_adaptive(const Details& details) {
  return std::ranges::any_of(
      details, [](const auto& detail) { return detail.first == adaptive_column && detail.second == "1"; });
}

}  // namespace kindred
