#pragma once

#include <memory>

#include "models/fit/kernel.hpp"

namespace kindred::models {

// Thousands of places to start from, spread over the shapes that optima take. Their predictions are worked out once
// for a design, after which ranking them all for a set of responses costs about as much as one descent.
class StartLibrary {
 public:
  // Of `counts`, only each block's total for each response is used. Shuffling keeps those, so observed and shuffled
  // responses get the same library.
  StartLibrary(const Problem& problem, std::span<const double> counts);

  // The first families have graded attention. The rest are gated: some features count for everything, so that an
  // item is compared only with the references that match it on those.
  [[nodiscard]] std::size_t graded_families() const { return graded_; }
  [[nodiscard]] const CostTable& costs() const { return table_; }
  [[nodiscard]] std::span<const double> point(std::size_t family, std::size_t member) const;

 private:
  std::size_t size_;
  std::size_t graded_;
  std::vector<double> points_;
  std::vector<float> storage_;
  CostTable table_;
};

// Equal weights, a low sensitivity, and every other parameter neutral.
std::vector<double> plain_start(const Problem& problem);

}  // namespace kindred::models
