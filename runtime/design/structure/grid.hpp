#pragma once

#include <span>

#include "runtime/design/structure/structure.hpp"

namespace kindred {

// Every combination of so many evenly spaced `points` on each feature, the last feature changing fastest. They are
// rounded, so that a point at 0.3 is the item that a config writes as 0.3.
std::vector<models::Stimulus> grid_over(std::span<const FeatureRange> ranges, std::span<const std::size_t> points,
                                        int decimals);

}  // namespace kindred
