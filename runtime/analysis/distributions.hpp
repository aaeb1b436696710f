#pragma once

#include <span>

#include "runtime/analysis/results.hpp"

// What reports keep of many resampled values.
namespace kindred {

Histogram histogram(std::span<const double> values);
Interval central_interval(std::vector<double> values);
// The shortest for draws of a share, which reaches 0 or 1 where they pile up there.
Interval shortest_interval(std::vector<double> shares);

}  // namespace kindred
