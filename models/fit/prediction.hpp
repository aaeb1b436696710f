#pragma once

#include "models/fit/kernel.hpp"

namespace kindred::models {

// What a formula predicts with every parameter given.
Predictions predict(Formula formula, NamedValues parameters);

}  // namespace kindred::models
