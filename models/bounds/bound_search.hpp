#pragma once

#include "models/bounds/probit.hpp"

namespace kindred::models {

// Looks for the best point of one form of bound, for one set of answers, by damped Newton steps. The terms and the
// answers must outlive it.
class BoundSearch {
 public:
  BoundSearch(const ProbitTerms& terms, ProbitAnswers answers) : terms_(&terms), answers_(answers) {}

  // With no starts, from the point at which every z-score is 0.
  void start_from(std::span<const std::vector<double>> starts);
  // Descends again from this many disturbances of the best point so far. They are the same for any answers.
  void hop(std::size_t hops);
  void finish();

  [[nodiscard]] double loss() const { return best_loss_; }
  [[nodiscard]] const std::vector<double>& point() const { return best_; }
  [[nodiscard]] std::size_t starts() const { return starts_; }

 private:
  void descend(std::vector<double> point, double tolerance, int most_steps);

  const ProbitTerms* terms_;
  ProbitAnswers answers_;
  std::vector<double> best_;
  double best_loss_ = HUGE_VAL;
  std::size_t starts_ = 0;
  ProbitLoss here_;
  ProbitLoss ahead_;
  std::vector<double> factor_;
  std::vector<double> next_;
};

}  // namespace kindred::models
