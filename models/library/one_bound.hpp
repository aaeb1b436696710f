#pragma once

#include "models/bounds/bound_model.hpp"

namespace kindred::models::library {

inline Component one_bound() {
  return bound_model(
      {.name = "one-bound",
       .meaning = "Answers by a criterion on one feature",
       .source = "Ashby & Gott (1988); Maddox & Ashby (1993)",
       .is_rule = true},
      {.parameters = [](std::size_t features) -> std::vector<Parameter> {
         return {{"feature", "which one, counting from 1", Parameter::Kind::discrete, 1, static_cast<double>(features)},
                 {"direction", "1 if the first category lies above the criterion", Parameter::Kind::discrete, 0, 1},
                 criterion_parameter("criterion", "where the bound crosses that feature"),
                 noise_parameter()};
       },
       .forms =
           [](std::size_t features, std::span<const std::size_t> used) {
             std::vector<BoundForm> forms;
             for (const std::size_t k : used)
               forms.emplace_back(one_sided_form(linear_terms(features), std::array{1 + k})).features["feature"] =
                   1 + k;
             return forms;
           },
       .boundary =
           [](std::span<const double> values, std::size_t features) {
             return Boundary{{FeatureCriterion{values[0], values[1], values[2], values[3]}.side(features)}};
           },
       .values =
           [](const Boundary& boundary, std::size_t /*features*/) {
             const auto [feature, direction, criterion, noise] = FeatureCriterion::of(boundary.sides.front());
             return std::vector{feature, direction, criterion, noise};
           }});
}

}  // namespace kindred::models::library
