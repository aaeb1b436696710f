#pragma once

#include <functional>
#include <span>
#include <vector>

namespace kindred::models {

// Gives its value at a point, and writes its gradient there.
using SmoothFunction = std::function<double(std::span<const double> point, std::span<double> gradient)>;

// Climbs by BFGS until two steps in a row gain less than `tolerance`. Moves `point` to the summit and gives its height.
// A change of 1 in a coordinate should be a large one.
double climb(const SmoothFunction& function, std::vector<double>& point, double tolerance);

}  // namespace kindred::models
