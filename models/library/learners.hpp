#pragma once

#include "models/core/model.hpp"

namespace kindred::models::library {

// The catalogue's learning models. They are listed apart, because each is compiled for every instruction set.
std::vector<Component> learners();

}  // namespace kindred::models::library
