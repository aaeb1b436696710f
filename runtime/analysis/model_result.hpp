#pragma once

#include "models/core/model.hpp"
#include "models/fit/search.hpp"
#include "runtime/analysis/results.hpp"
#include "runtime/analysis/tests_taken.hpp"

namespace kindred {

using FeatureOriginals = std::vector<std::optional<std::size_t>>;

// Holds at zero the weight of each feature that is constant or copies another.
models::NamedValues idle_weights(const FeatureOriginals& originals);

// A fit as researchers read it: named parameters, measures of fit and predictions.
ModelResult describe_fit(const models::Model& model, const models::Problem& problem, const models::Fit& fit,
                         const TestTaken& test, const FeatureOriginals& originals);

}  // namespace kindred
