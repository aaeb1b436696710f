#pragma once

#include <nlopt.h>

#include <memory>
#include <string_view>

#include "models/core/design.hpp"
#include "models/core/random.hpp"

namespace kindred::benchmark {

// The point holds a = c * w for each feature, then gamma and log k where the model has them.
struct Solution {
  double loss = 0;
  std::vector<double> point;
};

// The yardstick: the models' formulas in scalar double precision, with analytic gradients, under NLopt's SLSQP.
// It shares no arithmetic with the product's solver.
class Baseline {
 public:
  // Part of the key of cached fits. Raise it with any change that could alter a fit.
  static constexpr int revision = 1;

  // `model` is "prototype", "exemplar" or "exemplar+gamma".
  Baseline(const models::Design& design, std::string_view model);
  Baseline(const Baseline&) = delete;  // NLopt holds its address
  Baseline& operator=(const Baseline&) = delete;

  // Start 0 has equal weights, c = 1 and gamma = 1. Later ones are random: dense, sparse, large-c and uneven in turn.
  Solution descend(std::span<const double> counts, std::size_t start);
  Solution best_of(std::span<const double> counts, std::size_t starts);
  // The negative log-likelihood. `gradient` may be null.
  double loss(std::span<const double> counts, const double* point, double* gradient);

 private:
  void add_row(const models::Design& design, const models::Probe& probe, std::size_t row, bool prototypes);
  double log_similarity(std::size_t row, const double* attention, double* slopes);
  double probe_loss(std::size_t probe, const double* counts, const double* point, double* gradient);
  std::vector<double> starting_point(std::span<const double> counts, std::size_t start);
  static double objective(unsigned size, const double* point, double* gradient, void* self);
  static double overspend(unsigned size, const double* point, double* gradient, void* self);

  std::size_t features_;
  std::size_t probes_;
  std::size_t responses_;
  bool recognition_;
  bool gamma_;
  std::size_t size_;
  std::size_t rows_;  // summed similarities for each probe: one for each category, or one in all for recognition

  std::vector<double> gaps_;                // |probe - reference|, by probe, row, reference and feature
  std::vector<double> log_shares_;          // by probe, row and reference
  std::vector<std::size_t> row_starts_{0};  // into log_shares_

  std::vector<double> terms_;
  std::vector<double> log_similarities_;
  std::vector<double> slopes_;
  std::vector<double> scores_;
  std::vector<double> odds_;

  std::span<const double> counts_;  // of the descent under way
  Solution best_;
  std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> optimizer_;
};

}  // namespace kindred::benchmark
