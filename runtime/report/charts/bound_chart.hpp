#pragma once

#include "models/core/boundary.hpp"
#include "runtime/report/charts/charts.hpp"

namespace kindred::report {

struct PlacedAnswer {
  models::Stimulus item;  // of two features
  std::size_t response = 0;
};

struct DrawnBound {
  std::string name;
  models::Boundary boundary;
  Colour colour = colours::ink;
  double width = 2;
};

// Answers at their items' places in the plane, under some bounds. The axes span `corners`, so that charts can share
// them.
Drawing bound_chart(std::span<const PlacedAnswer> answers, std::span<const DrawnBound> bounds,
                    std::span<const models::Stimulus> corners, std::span<const std::string> features,
                    std::span<const std::string> responses);

}  // namespace kindred::report
