#pragma once

#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component blend() {
  return {
      .name = "blend",
      .meaning = "Adds exemplar and prototype similarity, in a fitted proportion",
      .source = "A weighted sum of the two models of Bowman & Zeithamova (2020)",
      .parameters = {sensitivity_parameter(),
                     {"share", "the exemplars' part in the similarity", Parameter::Kind::rate, 0, 1, 0.2, 0.8}},
      .recognition = true,
      .uses_prototypes = true,
      .similarity = [](Formula& formula, const std::vector<Parameter>& own) {
        formula.attend(own[0]);
        formula.steps.emplace_back(step::SummedSimilarity{formula.exemplar_rows()});
        formula.steps.emplace_back(step::SummedSimilarity{.by_memory = formula.prototype_rows(), .spare_rows = true});
        formula.steps.emplace_back(step::Blend{formula.add(own[1])});
      }};
}

}  // namespace kindred::models::library
