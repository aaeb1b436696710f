#pragma once

#include <span>
#include <string_view>

#include "models/core/model.hpp"

namespace kindred::models {

std::span<const Component> base_models();
std::span<const Component> modifiers();  // in the order in which they apply

// The eight models of Smith & Minda (2000), which settings can ask for by one name.
inline constexpr std::string_view smith_minda_name = "smith-minda";
std::vector<std::string> smith_minda_models();

// Reads a name such as "exemplar+gamma". Throws InputError, listing the choices, for an unknown part.
Model find_model(std::string_view name);
// The model as it is, if its base has no such modifier or it has one already that does the same.
Model with_usual_modifier(const Model& model);

}  // namespace kindred::models
