#include "models/fit/recipe.hpp"

#include <algorithm>
#include <cmath>

#include "models/fit/kernel.hpp"

namespace kindred::models {
namespace {

// The attention is all that there is to search, apart from an offset.
constexpr Recipe plain{.graded_families = 0.2,
                       .gated_families = 0.7,
                       .strongest_attention = 7,
                       .jitter = 0.6,
                       .most_gates = 5.4,
                       .gate = 4,
                       .slight_jitter = 0.6,
                       .most_cost = 15,
                       .sensitivity_limit = rough_sensitivity_limit,
                       .tolerance = 0.005,
                       .patience = 4.5,
                       .settles = true,
                       .graded = {2, 0.5, 4.5, 2},
                       .gated = {9, 3, 31, 6},
                       .hops = {0, 0.1, 8, 10},
                       .rival_reach = 4,
                       .gated_reach = 1.3,
                       .luck = 10};

// Without an offset there are far fewer hills, and descents that end close together have met.
Recipe plain_without_offset() {
  Recipe recipe = plain;
  recipe.gated_families = 0.35;
  recipe.tolerance = 0.015;
  recipe.graded = {1, 1, 5, 2};
  return recipe;
}

// Where coordinates multiply each other, valleys curve, and so promise too little.
Recipe curved() {
  Recipe recipe = plain;
  recipe.tolerance = 0.002;
  recipe.patience = 20;
  recipe.settles = false;
  recipe.gated_reach = 4;
  return recipe;
}

// With a rate of guessing, noise is best fitted by a model that is sure of every item and mostly guesses. Which items
// it gets right is then a matter of trying many patterns.
Recipe with_rate(Recipe recipe, bool has_scale) {
  recipe.graded_families = 2;
  recipe.gated_families = std::max(recipe.gated_families, 1.5);
  recipe.strongest_attention = has_scale ? 4 : 50;
  recipe.patience = 20;
  recipe.graded = {4, 2, 50, 2};
  recipe.hops = {0, 1, 40, 10};
  if (!has_scale) return recipe;
  recipe.least_scale = 0.3;
  recipe.sharp_share = 0.1;
  recipe.amplitude = 3;
  recipe.amplitude_ratio = 1.3;
  recipe.graded = {40, 4, 140, 2};
  recipe.hops = {30, 2, 60, 10};
  return recipe;
}

// Two thirds of the fits to noise have the largest sensitivity and a tiny scale, so that only the nearest reference of
// each category counts. The loss then has creases, which only a remembered curvature can follow.
constexpr Recipe scaled{.graded_families = 0.7,
                        .gated_families = 0.8,
                        .strongest_attention = 4,
                        .jitter = 1,
                        .most_gates = 5,
                        .gate = 12,
                        .slight_jitter = 0.1,
                        .sharp_share = 0.6,
                        .amplitude = 0.2,
                        .amplitude_ratio = 1.25,
                        .most_cost = 20,
                        .sensitivity_limit = HUGE_VAL,
                        .tolerance = 0.001,
                        .patience = 11,
                        .memory = 0.6,
                        .graded = {10, 0.2, 14, 8},
                        .gated = {26, 2, 44, 6},
                        .hops = {16, 0.2, 24, 30},
                        .rival_reach = 0.4,
                        .gated_reach = 16,
                        .luck = 8};

// With an offset too, there are as many optima again at the largest scale, among gated starts.
constexpr Recipe scaled_with_offset{.graded_families = 0.9,
                                    .gated_families = 2,
                                    .strongest_attention = 40,
                                    .jitter = 1.4,
                                    .most_gates = 4.3,
                                    .gate = 11,
                                    .slight_jitter = 0.1,
                                    .sharp_share = 0.4,
                                    .amplitude = 0.6,
                                    .most_cost = 20,
                                    .sensitivity_limit = HUGE_VAL,
                                    .tolerance = 0.0013,
                                    .patience = 13,
                                    .graded = {10, 0.3, 40, 2},
                                    .gated = {48, 4, 130, 6},
                                    .hops = {4, 0.2, 10, 10},
                                    .rival_reach = 0.6,
                                    .gated_reach = 16,
                                    .luck = 14};

// One block often takes the largest sensitivity, to make use of weights too small for the other to notice.
constexpr Recipe joint{.graded_families = 0.5,
                       .gated_families = 2,
                       .most_gates = 2.5,
                       .slight_jitter = 0.15,
                       .amplitude = 0.6,
                       .most_cost = 4.5,
                       .sensitivity_limit = HUGE_VAL,
                       .tolerance = 0.003,
                       .patience = 12,
                       .memory = 0.4,
                       .graded = {4, 0.3, 16, 2},
                       .gated = {16, 1, 32, 6},
                       .alone = {9, 0.2, 14, 2},
                       .hops = {8, 0.5, 24, 10},
                       .rival_reach = 0.75,
                       .gated_reach = HUGE_VAL,
                       .luck = 6};

// A scale or a rate for each block multiplies the hills.
Recipe joint_with_modifiers() {
  Recipe recipe = joint;
  recipe.graded_families = 2;
  recipe.most_gates = 5;
  recipe.most_cost = 10;
  recipe.tolerance = 0.001;
  recipe.patience = 20;
  recipe.amplitude = 0.3;
  recipe.graded = {30, 1, 60, 2};
  recipe.gated = {40, 2, 80, 6};
  recipe.alone = {25, 1, 40, 2};
  recipe.hops = {80, 2, 200, 10};
  return recipe;
}

// Between continuous features, any ratio of attention changes which reference is nearest, and so can be an optimum.
Recipe with_continuous_features(Recipe recipe, const Problem& problem) {
  constexpr double smooth_sensitivity = 50;  // under a lower bound, there are few hills
  const bool has_scale = problem.has(Kind::scale);
  recipe.amplitude = 0.06;  // from faint to decisive
  recipe.amplitude_ratio = 2;
  if (problem.largest_sensitivity() <= smooth_sensitivity) return recipe;
  recipe.wide_families = has_scale ? 1000 : 250;
  const Recipe::Quota graded = has_scale ? Recipe::Quota{30, 2, 80, 8} : Recipe::Quota{4, 1, 12, 2};
  if (graded.most > recipe.graded.most) recipe.graded = graded;
  return recipe;
}

}  // namespace

Recipe recipe_for(const Problem& problem) {
  if (problem.blocks().size() > 1)
    return problem.has(Kind::scale) || problem.has(Kind::rate) ? joint_with_modifiers() : joint;
  Recipe recipe = problem.has(Kind::offset) ? plain : plain_without_offset();
  if (problem.has(Kind::sensitivity) || problem.has(Kind::rate)) recipe = curved();
  if (problem.has(Kind::scale)) recipe = problem.has(Kind::offset) ? scaled_with_offset : scaled;
  if (problem.has(Kind::rate)) recipe = with_rate(recipe, problem.has(Kind::scale));
  return problem.has_binary_features() ? recipe : with_continuous_features(recipe, problem);
}

}  // namespace kindred::models
