#pragma once

#include <string>
#include <string_view>

#include "models/core/stimulus.hpp"

namespace kindred {

// An item as configs and tables write it: a digit for each feature, such as "0110".
using Code = std::string;

inline bool is_binary_code(std::string_view text) { return text.find_first_not_of("01") == std::string_view::npos; }

inline models::Stimulus features_of(std::string_view code) {
  models::Stimulus item(code.size());
  for (std::size_t k = 0; k < code.size(); ++k) item[k] = code[k] - '0';
  return item;
}

inline models::Stimulus flipped(models::Stimulus item, std::size_t feature) {
  item[feature] = 1 - item[feature];
  return item;
}

// Of binary features.
inline Code code_of(const models::Stimulus& item) {
  Code code;
  for (const double value : item) code += value == 1 ? '1' : '0';
  return code;
}

}  // namespace kindred
