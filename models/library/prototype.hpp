#pragma once

#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component prototype() {
  return {.name = "prototype",
          .meaning = "Compares an item with each category's prototype",
          .source = "Bowman & Zeithamova (2020), equations 1, 3 and 4",
          .parameters = {sensitivity_parameter()},
          .recognition = true,
          .uses_prototypes = true,
          .similarity = [](Formula& formula, const std::vector<Parameter>& own) {
            formula.attend(own[0]);
            formula.compares_prototypes = true;
            formula.steps.emplace_back(step::SummedSimilarity{formula.prototype_rows()});
          }};
}

}  // namespace kindred::models::library
