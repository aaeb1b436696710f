#pragma once

#include "models/core/fitter.hpp"
#include "models/verdict/posterior.hpp"

namespace kindred::models {

// A way of answering one test, with a prior over its parameters.
class Strategy {
 public:
  virtual ~Strategy() = default;
  [[nodiscard]] virtual std::size_t dimensions() const = 0;
  // At each point, as posterior_of() gives them, the probability of each response to each probe.
  [[nodiscard]] virtual std::vector<double> probabilities(std::span<const double> points) const = 0;

  [[nodiscard]] Posterior posterior(std::span<const double> counts, std::size_t draws, StreamKey key) const;
};

// How well a strategy accounts for the answers.
struct Account {
  Evidence evidence;
  std::vector<double> probabilities;  // laid out as Counts, for each of a few draws from its posterior
};
inline constexpr std::size_t draws_in_an_account = 50;
Account account_of(const Strategy& strategy, const Posterior& posterior);

// Guessing, with a bias towards some responses.
Account account_of_guessing(const Design& design, std::span<const double> counts);

double logit(double probability);
double logistic(double log_odds);

}  // namespace kindred::models
