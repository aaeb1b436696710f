#pragma once

#include <map>

#include "models/core/design.hpp"

namespace kindred::models {

// What training has said about each distinct item so far.
class Feedback {
 public:
  explicit Feedback(std::size_t categories) : totals_(categories) {}

  void add(const Stimulus& item, std::size_t category, double times);
  [[nodiscard]] bool covers(std::size_t category) const { return totals_[category] > 0; }
  [[nodiscard]] bool covers_every_category() const;
  // Sorted by item, so that the order of training leaves no trace.
  [[nodiscard]] Memory memory() const;

 private:
  std::vector<double> totals_;
  std::map<Stimulus, std::vector<double>> times_;
};

// For a binary feature, its commoner value among a category's items, or 0.5 on a tie; for any other, their mean.
std::vector<Stimulus> derive_prototypes(const Memory& memory);

}  // namespace kindred::models
