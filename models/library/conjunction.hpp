#pragma once

#include "models/bounds/bound_model.hpp"

namespace kindred::models::library {
namespace corner {

enum Value : std::size_t {
  category,
  feature,
  direction,
  criterion,
  feature_2,
  direction_2,
  criterion_2,
  noise,
  noise_ratio
};

inline std::vector<Parameter> parameters(std::size_t features) {
  using enum Parameter::Kind;
  const auto last = static_cast<double>(features);
  return {{"corner", "the category that meets both criteria: 1 or 2", discrete, 1, 2},
          {"feature", "the first of the two, counting from 1", discrete, 1, last},
          {"direction", "1 if the corner lies above its criterion", discrete, 0, 1},
          criterion_parameter("criterion", "where the bound crosses that feature"),
          {"feature_2", "the second feature", discrete, std::min(2.0, last), last},
          {"direction_2", "as for the first", discrete, 0, 1},
          criterion_parameter("criterion_2", "as for the first"),
          noise_parameter(),
          {"noise_ratio", "the second feature's noise over the first's; not fitted, but the ratio of their ranges",
           scale, 1e-300, HUGE_VAL, 1, 1, [](double /*uniform*/) { return 1; }}};
}

// The coordinates are one slope for both sides, and their two constants. A slope below 0 gives the opposite corner.
inline BoundForm form_on(std::size_t features, std::size_t first, std::size_t second, double sign, std::size_t inside) {
  constexpr double slope = 5;
  constexpr double constant = 0.7;
  return {.blank = {{2, Polynomial(linear_terms(features))}, inside},
          .coordinates = {{{0, 1 + first}, {1, 1 + second, sign}}, {{0, 0}}, {{1, 0}}},
          .features = {{"feature", 1 + first}, {"feature_2", 1 + second}},
          .starts = {{slope, constant, constant}, {-slope, constant, constant}}};
}

inline std::vector<BoundForm> forms(std::size_t features, std::span<const std::size_t> used) {
  std::vector<BoundForm> all;
  for (std::size_t second = 0; second < used.size(); ++second) {
    for (const std::size_t first : used.first(second)) {
      for (const double sign : {1, -1}) {
        for (const std::size_t inside : {0, 1}) all.push_back(form_on(features, first, used[second], sign, inside));
      }
    }
  }
  return all;
}

inline Boundary boundary(std::span<const double> values, std::size_t features) {
  const FeatureCriterion first{values[feature], values[direction], values[criterion], values[noise]};
  const FeatureCriterion second{values[feature_2], values[direction_2], values[criterion_2],
                                values[noise] * values[noise_ratio]};
  return {{first.side(features), second.side(features)}, values[category] > 1 ? 1U : 0U};
}

inline std::vector<double> values(const Boundary& boundary, std::size_t /*features*/) {
  const FeatureCriterion first = FeatureCriterion::of(boundary.sides[0]);
  const FeatureCriterion second = FeatureCriterion::of(boundary.sides[1]);
  return {boundary.inside + 1.0, first.feature,    first.direction, first.criterion,           second.feature,
          second.direction,      second.criterion, first.noise,     second.noise / first.noise};
}

// The second is drawn from all but feature 1, which takes the place of a repeat. So every pair is equally likely.
inline void reconcile(std::span<double> drawn, std::size_t /*features*/) {
  if (drawn[feature] == drawn[feature_2]) drawn[feature_2] = 1;
  if (drawn[feature] > drawn[feature_2]) std::swap(drawn[feature], drawn[feature_2]);
}

}  // namespace corner

inline Component conjunction() {
  return bound_model(
      {.name = "conjunction",
       .meaning = "Answers one category where two features each pass a criterion, and the other elsewhere",
       .source = "Ashby & Gott (1988); Maddox & Ashby (1993)",
       .unidentifiable = [](const Design& design) -> std::string {
         return design.features() < 2 ? "it needs two features" : "";
       }},
      {corner::parameters, corner::forms, corner::boundary, corner::values, corner::reconcile});
}

}  // namespace kindred::models::library
