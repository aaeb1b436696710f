#pragma once

#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component exemplar() {
  return {.name = "exemplar",
          .meaning = "Compares an item with every training item",
          .source = "Bowman & Zeithamova (2020), equations 2, 3 and 4",
          .parameters = {sensitivity_parameter()},
          .recognition = true,
          .usual_modifier = "gamma",
          .similarity = [](Formula& formula, const std::vector<Parameter>& own) {
            formula.attend(own[0]);
            formula.steps.emplace_back(step::SummedSimilarity{formula.exemplar_rows()});
          }};
}

}  // namespace kindred::models::library
