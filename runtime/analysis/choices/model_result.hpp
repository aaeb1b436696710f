#pragma once

#include "models/core/model.hpp"
#include "runtime/analysis/choices/fitting.hpp"
#include "runtime/analysis/results.hpp"

namespace kindred {

// A fit as researchers read it: named parameters, measures of fit and predictions.
ModelResult describe_fit(const models::Model& model, const models::Fitter& fitter, const models::Fit& fit,
                         const TestFitting& fitting);

// Of each item or trial that the test shows.
std::vector<ItemPrediction> item_predictions(const models::Model& model, const TestTaken& test,
                                             const models::NamedValues& parameters);

// Its c, its weights and then the rest.
std::vector<std::pair<std::string, double>> named_parameters(const ModelResult& model);

}  // namespace kindred
