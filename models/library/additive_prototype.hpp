#pragma once

#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component additive_prototype() {
  return {.name = "additive-prototype",
          .meaning = "Counts the features that an item shares with each category's prototype",
          .source = "Smith & Minda (2000)",
          .uses_prototypes = true,
          .similarity = [](Formula& formula, const std::vector<Parameter>& /*own*/) {
            require_feature_matches(formula.design);
            formula.attend(std::nullopt);
            formula.steps.emplace_back(step::AdditiveSimilarity{formula.prototype_rows()});
          }};
}

}  // namespace kindred::models::library
