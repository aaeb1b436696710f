#pragma once

#include <map>

#include "models/core/design.hpp"

namespace kindred::models {

// What an exemplar's strength follows: how often it was shown (Nosofsky, 1988), or nothing.
enum class Strength { frequency, equal };

// What training has said about each distinct item so far.
class Feedback {
 public:
  explicit Feedback(std::size_t categories) : totals_(categories) {}

  void add(const Stimulus& item, std::size_t category, double times);
  [[nodiscard]] bool covers(std::size_t category) const { return totals_[category] > 0; }
  [[nodiscard]] bool covers_every_category() const;
  // Sorted by item, so that the order of training leaves no trace.
  [[nodiscard]] Memory memory(Strength strength = Strength::frequency) const;
  // It grows with each further lesson.
  [[nodiscard]] std::shared_ptr<const std::vector<Lesson>> lessons() const { return lessons_; }

 private:
  std::vector<double> totals_;
  std::map<Stimulus, std::vector<double>> times_;
  std::shared_ptr<std::vector<Lesson>> lessons_ = std::make_shared<std::vector<Lesson>>();
};

std::vector<Stimulus> category_means(const Memory& memory, Strength strength);

// Each distinct item counts once. A feature with two values takes the commoner among a category's items, or their
// midpoint on a tie. Any other takes their mean, and so do columns of which each item has exactly one, for those are
// the values of one feature. `untrained` items help to tell the kinds of feature apart.
std::vector<Stimulus> derive_prototypes(const Memory& memory, std::vector<Stimulus> untrained = {});

}  // namespace kindred::models
