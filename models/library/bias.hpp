#pragma once

#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component bias() {
  return {.name = "bias",
          .meaning = "Multiplies each summed similarity by its category's bias",
          .source = "Nosofsky (1989)",
          .parameters = {{"bias", "the first category's bias; the others are bias_2 and so on, and all sum to 1",
                          Parameter::Kind::share, 1e-9, 1, 0.25, 0.75}},
          .similarity = [](Formula& formula, const std::vector<Parameter>& own) {
            formula.steps.emplace_back(step::Bias{formula.add(own[0])});
            for (std::size_t category = 2; category <= formula.design.categories(); ++category) {
              Parameter further = own[0];
              further.name.append("_").append(std::to_string(category));
              formula.add(further);
            }
          }};
}

}  // namespace kindred::models::library
