#pragma once

#include <span>
#include <vector>

#include "models/core/random.hpp"

// Multidimensional scaling by SMACOF.
namespace kindred::models {

// Only the order of the similarities matters to non-metric scaling, and only their differences to metric scaling.
struct RatedPair {
  std::size_t first = 0;
  std::size_t second = 0;
  double similarity = 0;
};

struct Space {
  std::size_t dimensions = 0;
  std::vector<double> coordinates;  // item by item
  double stress = 0;                // Kruskal's stress-1, over the rated pairs

  [[nodiscard]] std::size_t items() const { return coordinates.size() / dimensions; }
  [[nodiscard]] double at(std::size_t item, std::size_t axis) const { return coordinates[item * dimensions + axis]; }
  [[nodiscard]] double distance(std::size_t first, std::size_t second) const;
};

enum class Scaling { non_metric, metric };

// Whether a chain of rated pairs leads from each item to every other.
bool links_all_items(std::span<const RatedPair> pairs, std::size_t items);

// The least stress found from the classical solution and from random starts: centred, on its principal axes, and with a
// mean distance of 1. The pairs must link all items, and must not all be equally similar.
Space scale_similarities(std::span<const RatedPair> pairs, std::size_t items, std::size_t dimensions, Scaling scaling,
                         StreamKey key);

}  // namespace kindred::models
