#pragma once

#include <optional>

#include "models/fit/problem.hpp"

namespace kindred::models {

// The numbers that steer the search of one class of problem. They depend on the problem alone, never on responses.
// They were chosen on simulated and shuffled responses, to miss the fewest optima for a given number of steps.
struct Recipe {
  // How many descents to make from one kind of start.
  struct Quota {
    double least = 0;
    double per_rival = 0;  // for each descent that ended on another hill, not far below the best
    double most = 0;
    double per_signal = 0;  // beyond that, for each unit of log-likelihood that the best fit gains over luck
  };

  // The library. Its sizes are families for each subset of the features.
  double graded_families = 0;
  double gated_families = 0;
  double wide_families = 0;        // in all: further graded ones, whose attention spans every order of magnitude
  double strongest_attention = 0;  // of a graded family, where any scale is 1
  double jitter = 0;               // of a graded member's attention, in logs
  double most_gates = 0;
  double gate = 0;           // the attention that nearly shuts a gate, but leaves a slope to follow
  double slight_jitter = 0;  // of the attention beside the gates, in logs
  double least_scale = 0.004;
  double sharp_share = 0;      // of graded families that are at the largest sensitivity, where there is a scale
  double amplitude = 0;        // the spread of log-odds that a scale is set to give
  double amplitude_ratio = 1;  // from one member of a family to the next
  double most_cost = 0;        // of one trial, because a small move can mend one hopeless item

  // Descents.
  double sensitivity_limit = 0;  // while exploring binary features
  double tolerance = 0;
  double patience = 0;
  std::optional<double> memory;
  bool settles = false;  // whether single precision can finish a fit

  // Effort.
  Quota graded;
  Quota gated;
  Quota alone;  // the starts that suit one block of several best
  Quota hops;
  double rival_reach = 0;  // how far below the best a hill still counts as a rival
  double gated_reach = 0;  // how much worse than the null model a gated start may be
  double luck = 0;         // the gain over the null model that shuffled responses seldom reach
};

Recipe recipe_for(const Problem& problem);

}  // namespace kindred::models
