#pragma once

#include <optional>
#include <span>
#include <vector>

// Textbook statistics, which know nothing of categories.
namespace kindred {

struct SampleMean {
  double value = 0;
  std::optional<double> error;  // the standard error; none for a single value
  std::size_t count = 0;
};
// Of the finite values; nothing if there are none.
std::optional<SampleMean> sample_mean(std::span<const double> values);

// The z below which this share of a normal distribution lies.
double normal_quantile(double share);

// Pearson's; none where either side does not vary.
std::optional<double> correlation_of(std::span<const double> x, std::span<const double> y);

struct Observation {
  std::vector<double> predictors;
  double outcome = 0;  // 0, 1 or, for an expected outcome, its probability
};

struct Coefficient {
  double estimate = 0;
  double error = 0;
  double z = 0;
  double p = 1;  // Wald's, two-tailed
};

struct LogisticFit {
  enum class Status { fitted, one_outcome, collinear, separated };
  Status status = Status::fitted;
  std::vector<Coefficient> coefficients;  // the intercept first; empty unless fitted
};
// By maximum likelihood. Needs an observation.
LogisticFit logistic_regression(std::span<const Observation> observations);

struct FactorialScore {
  std::vector<std::size_t> levels;  // one for each factor, counting from 0
  double value = 0;
};

struct AnovaEffect {
  std::vector<std::size_t> factors;  // one for a main effect, and several for their interaction
  double df = 0;
  double error_df = 0;
  double f = 0;
  double p = 1;
  double partial_eta_squared = 0;
  std::vector<double> means;  // of a main effect's levels, with every cell counting alike
};
// Between people, with Type III sums of squares; main effects come first. `levels` says how many each factor has.
// Nothing if a cell is empty, or if nothing varies within the cells.
std::vector<AnovaEffect> factorial_anova(std::span<const FactorialScore> scores, std::span<const std::size_t> levels);

struct McNemar {
  double chi_squared = 0;  // with the continuity correction, on one degree of freedom
  double p = 1;
  double exact_p = 1;  // binomial, two-tailed
};
// From the two counts of pairs that disagree; nothing if both are 0.
std::optional<McNemar> mcnemar_test(std::size_t first_only, std::size_t second_only);

}  // namespace kindred
