#pragma once

#include <span>

#include "runtime/analysis/results.hpp"

// What reports keep of many resampled values.
namespace kindred {

Histogram histogram(std::span<const double> values);
// On the same bins, which reach `observed` but leave out the few values that would squeeze the rest into one.
std::array<Histogram, 2> histograms_beside(const std::array<std::vector<double>, 2>& values, double observed);
Interval central_interval(std::vector<double> values);

}  // namespace kindred
