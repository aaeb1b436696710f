#pragma once

#include "models/core/design.hpp"

namespace kindred::models {

// Each probe's probability of being in the first category, for someone who fits a normal distribution to each
// category's exemplars. The categories share a covariance unless BIC prefers their own. Empty where the features are
// binary, or the exemplars too few or too alike.
std::vector<double> ideal_probabilities(const Design& design);

}  // namespace kindred::models
