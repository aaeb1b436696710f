#pragma once

#include "models/core/model.hpp"
#include "models/core/random.hpp"
#include "models/fit/problem.hpp"

namespace kindred::models {

// Weights from a flat Dirichlet distribution; everything else uniformly from its typical range.
NamedValues draw_parameters(const Formula& formula, RandomStream& random);

// A log k halfway between the evidence for the studied items and that for their features mixed at random.
double fair_threshold(const Model& model, Design design, NamedValues parameters);

// New responses with these probabilities, as many to each probe as `like` has.
void draw_responses(std::span<const double> log_probabilities, std::span<const double> like, std::size_t responses,
                    RandomStream& random, std::span<double> counts);

}  // namespace kindred::models
