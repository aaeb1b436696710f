#pragma once

#include <span>
#include <string_view>

#include "models/core/model.hpp"

namespace kindred::models {

std::span<const Component> base_models();
std::span<const Component> modifiers();  // in the order in which they apply

// Reads a name such as "exemplar+gamma". Throws InputError, listing the choices, for an unknown part.
Model find_model(std::string_view name);

}  // namespace kindred::models
