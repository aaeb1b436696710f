#pragma once

#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component softmax() {
  return {.name = "softmax",
          .meaning = "Chooses in proportion to exp(tau * S), rather than to the summed similarity S",
          .source = "Seitz et al.",
          .parameters = {{"tau", "how deterministic the choice is", Parameter::Kind::scale, 0, 100, 5, 20}},
          .clashes = {{"gamma", "gamma and tau both set how deterministic the choice is"}},
          .similarity = [](Formula& formula, const std::vector<Parameter>& own) {
            formula.steps.emplace_back(step::Softmax{formula.add(own[0])});
          }};
}

}  // namespace kindred::models::library
