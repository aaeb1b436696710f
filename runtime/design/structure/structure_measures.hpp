#pragma once

#include "runtime/design/structure/structure.hpp"

namespace kindred {

// What makes a set of binary training items easy or hard to learn.
struct StructureMeasures {
  // The share of features that an item has in common with its category's prototype, on average. Without prototypes,
  // each feature's commoner value within the category stands in.
  double coherence = 0;
  // For each feature, the share of items sorted rightly by the best rule that looks at it alone.
  std::vector<double> validities;
  // Features shared within categories, each item with itself included, over those shared between them (Smith & Minda,
  // 2000).
  double structural_ratio = 0;
  std::optional<bool> linearly_separable;
};

StructureMeasures measure_structure(const ItemPool& pool, std::size_t categories);

}  // namespace kindred
