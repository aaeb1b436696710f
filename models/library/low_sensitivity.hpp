#pragma once

#include "models/core/model.hpp"
#include "models/library/exemplar.hpp"

namespace kindred::models::library {

inline Component low_sensitivity() {
  return {.name = "low-sensitivity",
          .meaning = "The exemplar model, held to a low sensitivity",
          .source = "Smith & Minda (2000), who average over fixed low values instead",
          .parameters = {{"c", sensitivity_parameter().meaning, Parameter::Kind::sensitivity, 0, 3, 1, 3}},
          .similarity = exemplar().similarity};
}

}  // namespace kindred::models::library
