#pragma once

#include <nlopt.h>

#include <memory>
#include <string_view>

#include "models/core/random.hpp"
#include "tools/benchmark/baseline/plain_formula.hpp"

namespace kindred::benchmark {

// For one design, the point is a PlainFormula's. For several, it holds their shared weights, which need not sum to 1,
// and then each design's log c and further parameters.
struct Solution {
  double loss = 0;
  std::vector<double> point;
};

// The yardstick: NLopt's SLSQP on plain formulas.
class Baseline {
 public:
  // Part of the key of cached fits. Raise it with any change that could alter a fit.
  static constexpr int revision = 1;

  Baseline(std::span<const models::Design> designs, std::string_view model);
  Baseline(const Baseline&) = delete;  // NLopt holds its address
  Baseline& operator=(const Baseline&) = delete;

  // Start 0 has equal weights, c = 1 and gamma = 1. Later ones are random: dense, sparse, large-c and uneven in turn.
  Solution descend(std::span<const double> counts, std::size_t start);
  Solution best_of(std::span<const double> counts, std::size_t starts);
  // The negative log-likelihood. `gradient` may be null.
  double loss(std::span<const double> counts, const double* point, double* gradient);

 private:
  [[nodiscard]] bool is_joint() const { return formulas_.size() > 1; }
  double joint_loss(std::span<const double> counts, const double* point, double* gradient);
  std::vector<double> starting_point(std::span<const double> counts, std::size_t start);
  static double objective(unsigned size, const double* point, double* gradient, void* self);
  static double overspend(unsigned size, const double* point, double* gradient, void* self);

  std::size_t features_;
  std::vector<PlainFormula> formulas_;
  std::span<const double> counts_;  // of the descent under way
  Solution best_;
  std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimizer_{nullptr, nlopt_destroy};
};

}  // namespace kindred::benchmark
