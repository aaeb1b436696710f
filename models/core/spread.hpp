#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace kindred::models {

struct Spread {
  std::size_t count = 0;
  double mean = 0;
  double sd = 0;  // 0 for a single value
};

// Each needs a value.
Spread spread_of(std::span<const double> values);
double median_of(std::vector<double> values);
// One of the values: of two in the middle, the higher.
double upper_median_of(std::vector<double> values);

}  // namespace kindred::models
