#pragma once

#include "models/core/model.hpp"
#include "models/fit/problem.hpp"

// The two ways to use a model, whether it is made of steps or has a way of its own.
namespace kindred::models {

Problem problem_for(const Model& model, const FitRequest& request);  // only for a model that is made of steps
std::unique_ptr<Fitter> fitter_for(const Model& model, const FitRequest& request);
// Needs a value for every parameter.
Predictions predict(const Model& model, const Design& design, const NamedValues& parameters);

}  // namespace kindred::models
