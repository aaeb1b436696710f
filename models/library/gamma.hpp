#pragma once

#include "models/core/errors.hpp"
#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component gamma() {
  return {
      .name = "gamma",
      .meaning = "Raises each summed similarity to a power, making responses more or less deterministic",
      .source = "Nosofsky & Zaki (2002), as used by Zeithamova & Houser",
      .parameters = {{"gamma", "response scaling; 1 is probability matching", Parameter::Kind::scale, 0, 100, 1, 4}},
      .recognition = true,
      .similarity = [](Formula& formula, const std::vector<Parameter>& own) {
        if (formula.compares_prototypes && formula.design.task == Task::categorization) {
          throw InputError("when prototypes decide a category only c * gamma matters, so the two cannot be told apart");
        }
        formula.steps.emplace_back(step::Power{formula.add(own[0])});
      }};
}

}  // namespace kindred::models::library
