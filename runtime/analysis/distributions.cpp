#include "runtime/analysis/distributions.hpp"

#include <algorithm>
#include <cmath>

namespace kindred {
namespace {

Histogram histogram_over(std::span<const double> values, double low, double high) {
  constexpr std::size_t bins = 40;
  const double margin = high - low < 1e-4 ? 0.01 : 0;
  Histogram result{low - margin, high + margin, std::vector<std::size_t>(bins)};
  for (const double value : values) {
    if (value < result.low || value > result.high) continue;
    ++result.counts[std::min(bins - 1,
                             static_cast<std::size_t>((value - result.low) / (result.high - result.low) * bins))];
  }
  return result;
}

double quantile_of(std::span<const double> sorted, double share) {
  const double place = share * (sorted.size() - 1);
  return std::lerp(sorted[static_cast<std::size_t>(place)], sorted[static_cast<std::size_t>(std::ceil(place))],
                   place - std::floor(place));
}

}  // namespace

Histogram histogram(std::span<const double> values) {
  if (values.empty()) return {};
  const auto [low, high] = std::ranges::minmax(values);
  return histogram_over(values, low, high);
}

std::array<Histogram, 2> histograms_beside(const std::array<std::vector<double>, 2>& values, double observed) {
  double low = observed;
  double high = observed;
  for (std::vector<double> sorted : values) {
    std::ranges::sort(sorted);
    low = std::min(low, quantile_of(sorted, 0.005));
    high = std::max(high, quantile_of(sorted, 0.995));
  }
  return {histogram_over(values[0], low, high), histogram_over(values[1], low, high)};
}

Interval central_interval(std::vector<double> values) {
  std::ranges::sort(values);
  return {quantile_of(values, 0.025), quantile_of(values, 0.975)};
}

}  // namespace kindred
