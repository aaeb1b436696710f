#include "models/core/spread.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kindred::models {

Spread spread_of(std::span<const double> values) {
  const std::size_t count = values.size();
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += std::pow(value - mean, 2);
  return {count, mean, count > 1 ? std::sqrt(squares / (count - 1)) : 0};
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return std::lerp(values[(values.size() - 1) / 2], values[values.size() / 2], values.size() % 2 == 0 ? 0.5 : 0);
}

double upper_median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace kindred::models
