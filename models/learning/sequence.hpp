#pragma once

#include "models/core/design.hpp"

namespace kindred::models {

// A design as a learning model meets it: one item after another.
struct Sequence {
  // What is asked about an item comes before its feedback.
  struct Showing {
    std::size_t item = 0;
    std::optional<std::size_t> probe;
    std::optional<std::size_t> feedback;  // the category
  };

  // Throws InputError if a lesson stands for a fraction of a trial, or the sequence is too long to follow.
  explicit Sequence(const Design& design);

  std::size_t features;
  std::size_t categories;
  std::size_t probes;
  bool euclidean;
  bool gaussian;
  // Each distinct one, in units in which the training items span 1. Those come first, in the order of their first
  // lessons, and include any that the design's last memory has.
  std::vector<Stimulus> items;
  std::size_t training_items = 0;
  std::vector<Showing> showings;
};

}  // namespace kindred::models
