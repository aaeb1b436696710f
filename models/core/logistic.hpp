#pragma once

#include <cmath>

namespace kindred::models {

inline double logit(double probability) { return std::log(probability / (1 - probability)); }
inline double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// The quantiles of a distribution whose log is logistic, cut off at `high`.
inline auto log_logistic(double median, double spread, double high) {
  const double kept = logistic(std::log(high / median) / spread);
  return [=](double uniform) { return median * std::exp(spread * logit(uniform * kept)); };
}

}  // namespace kindred::models
