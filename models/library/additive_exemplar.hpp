#pragma once

#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component additive_exemplar() {
  return {.name = "additive-exemplar",
          .meaning = "Counts the features that an item shares with every training item",
          .source = "Smith & Minda (2000)",
          .similarity = [](Formula& formula, const std::vector<Parameter>& /*own*/) {
            require_feature_matches(formula.design);
            formula.attend(std::nullopt);
            formula.steps.emplace_back(step::AdditiveSimilarity{formula.exemplar_rows()});
          }};
}

}  // namespace kindred::models::library
