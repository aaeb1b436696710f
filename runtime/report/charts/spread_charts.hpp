#pragma once

#include "models/noise/noise.hpp"
#include "runtime/report/charts/charts.hpp"

// Charts of how much answers vary.
namespace kindred::report {

// A form of noise keeps its colour in every report.
Colour noise_colour(models::Noise noise);

// Items with two features, each at its place in the plane. A dot's area shows its SD, from 0 to a half. Unless
// `numbers` is empty, each item's stands beside it.
Drawing spread_map(std::span<const models::Stimulus> items, std::span<const double> sds,
                   std::span<const std::string> numbers, std::span<const std::string> feature_names, Colour colour);

}  // namespace kindred::report
