#pragma once

#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component guess() {
  return {.name = "guess",
          .meaning = "Sometimes answers at random",
          .source = "Smith & Minda (2000)",
          .parameters = {guess_parameter()},
          .recognition = true,
          .after_choice = [](Formula& formula, const std::vector<Parameter>& own) { add_guessing(formula, own[0]); }};
}

}  // namespace kindred::models::library
