#pragma once

#include <functional>
#include <span>
#include <vector>

#include "models/core/random.hpp"

namespace kindred::models {

// A point is some independent numbers, uniform between 0 and 1 under the prior. This is given several, end to end.
using LogLikelihoods = std::function<std::vector<double>(std::span<const double> points)>;

struct Evidence {
  double log_value = 0;  // of the likelihood, averaged over the prior
  double error = 0;      // its Monte Carlo standard error
};

struct Posterior {
  Evidence evidence;
  std::vector<double> points;  // equally weighted draws, in no order
};

// By adaptive importance sampling, which goes on until its draws are worth about `draws` independent ones, or it has
// made over forty times as many.
Posterior posterior_of(std::size_t dimensions, const LogLikelihoods& likelihoods, std::size_t draws, StreamKey key);

// Each one's share of the sum of the exponentials, and the log of that sum.
std::pair<std::vector<double>, double> shares_of(std::span<const double> logs);

}  // namespace kindred::models
