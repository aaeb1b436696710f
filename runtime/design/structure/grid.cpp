#include "runtime/design/structure/grid.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "runtime/common/text.hpp"

namespace kindred {

std::vector<models::Stimulus> grid_over(std::span<const FeatureRange> ranges, std::span<const std::size_t> points,
                                        int decimals) {
  std::vector<models::Stimulus> items(1);
  for (std::size_t k = 0; k < ranges.size(); ++k) {
    for (const models::Stimulus& item : std::exchange(items, {})) {
      for (std::size_t point = 0; point < points[k]; ++point) {
        const double value = std::lerp(ranges[k].low, ranges[k].high, point / (points[k] - 1.0));
        items.emplace_back(item).push_back(parse_number(fmt::format("{:.{}f}", value, decimals)).value() + 0.0);
      }
    }
  }
  return items;
}

}  // namespace kindred
