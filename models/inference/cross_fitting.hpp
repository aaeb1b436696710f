#pragma once

#include <span>

namespace kindred::models {

// The probability that the first of two models made the data, if one did and both were equally likely. The differences
// in fit are of data simulated from each model's own fit, in units of log-likelihood and positive for the first.
double first_model_probability(double observed, std::span<const double> from_first,
                               std::span<const double> from_second);

}  // namespace kindred::models
