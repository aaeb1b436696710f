#pragma once

#include "models/fit/kernel.hpp"
#include "models/fit/recipe.hpp"

namespace kindred::models {

// Points to start descents from, spread over the shapes that optima take, in families of CostTable::family_size.
struct Starts {
  static constexpr std::size_t grid_columns = 16;

  std::vector<double> points;
  // The first families have graded attention. The rest are gated: some features count for everything, so that an
  // item is compared only with the references that match it on those.
  std::size_t graded = 0;
  bool is_grid = false;  // for two continuous features, the families are instead the cells of a grid
};

// Of `counts`, only the totals for each response are used.
Starts draw_starts(const Problem& problem, const Recipe& recipe, Kernel& kernel, std::span<const double> counts);

// Turns attention in the coordinates' units into coordinates.
void settle_attention(const Problem& problem, std::span<double> attention);
// Only the ratios of shared weights matter. Gives them a sum at which steps are of a useful size; returns the old one.
double normalise_shared(std::span<double> weights);

}  // namespace kindred::models
