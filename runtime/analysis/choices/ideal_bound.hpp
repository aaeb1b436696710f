#pragma once

#include "models/core/boundary.hpp"
#include "runtime/data/trials.hpp"

namespace kindred {

// The decision bound that best separates the participant's items by their categories: of the kinds in the catalogue,
// the one with the lowest BIC. Nothing unless the settings fit a bound, to two categories on two features.
std::optional<models::Boundary> ideal_bound(const Participant& participant, const AnalysisSettings& settings);

}  // namespace kindred
