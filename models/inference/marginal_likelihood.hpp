#pragma once

#include "models/core/random.hpp"
#include "models/fit/problem.hpp"

namespace kindred::models {

struct Estimate {
  double value = 0;
  double error = 0;  // the Monte Carlo standard error
};

// The log of the likelihood averaged over the broad Prior, by adaptive importance sampling with a last round of
// `draws`.
Estimate log_marginal_likelihood(const Problem& problem, std::span<const double> counts, std::size_t draws,
                                 StreamKey key);

}  // namespace kindred::models
