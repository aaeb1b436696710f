#pragma once

#include "models/core/model.hpp"
#include "models/core/random.hpp"
#include "models/fit/problem.hpp"

namespace kindred::models {

// Whether a studied item (with none, a prototype) has a value other than 0 and 1.
bool has_continuous_features(const Design& design);
// For each feature, the SD of the studied items about their categories' means; about the overall mean if that is 0.
std::vector<double> feature_sds(const Design& design);

// The typical ranges of c and tau are declared for binary features. On continuous ones, this sets them to those of
// Seitz et al., 0 to 2, scaled from the spread and the size of their categories to this design's. It also puts the
// bound on c in the design's own units. A round range does not change with each participant's sample of exemplars; an
// exact one follows the units.
enum class Ranges { round, exact };
void suit_ranges_to_design(Formula& formula, Ranges ranges = Ranges::round);

// Weights from a flat Dirichlet distribution; everything else uniformly from its typical range, unless it is fixed.
NamedValues draw_parameters(const Formula& formula, RandomStream& random, const NamedValues& fixed = {});

// A log k halfway between the evidence for the studied items and that for their features mixed at random.
double fair_threshold(const Model& model, Design design, NamedValues parameters);

// New responses with these probabilities, as many to each probe as `like` has.
void draw_answers(std::span<const double> probabilities, std::span<const double> like, std::size_t responses,
                  RandomStream& random, std::span<double> counts);
// The same from their logarithms.
void draw_responses(std::span<const double> log_probabilities, std::span<const double> like, std::size_t responses,
                    RandomStream& random, std::span<double> counts);

}  // namespace kindred::models
