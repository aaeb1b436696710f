#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/core/fitter.hpp"
#include "models/core/model.hpp"

namespace kindred::models {

// What many draws from each strategy's prior would answer to each item. The strategies and priors are the verdict's.
class StrategyTable {
 public:
  // The items are the probes of the request's one design. Each model gets up to `draws`, as memory allows.
  StrategyTable(std::span<const Model> models, FitRequest request, std::size_t draws);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::size_t items() const { return items_; }
  [[nodiscard]] std::size_t responses() const { return responses_; }
  [[nodiscard]] std::size_t draws(std::size_t strategy) const { return rows_[strategy].size() / width_; }

  // Multiplies each draw's weight by its probability of this answer.
  void weigh(std::size_t strategy, std::size_t item, std::size_t response, std::span<double> weights) const;
  // The probability of each response to each item, laid out as Counts, over draws whose weights sum to 1.
  [[nodiscard]] std::vector<double> expected(std::size_t strategy, std::span<const double> weights) const;

 private:
  std::vector<std::string> names_;
  std::size_t items_;
  std::size_t responses_;
  std::size_t width_;  // of a draw's row, which leaves out each item's last response and is padded to whole vectors
  std::vector<std::vector<float>> rows_;  // by strategy
};

}  // namespace kindred::models
