#pragma once

#include "models/bounds/bound_model.hpp"

namespace kindred::models::library {

inline Component linear_bound() {
  return bound_model({.name = "linear-bound",
                      .meaning = "Combines the features, and answers by a straight bound between the categories",
                      .source = "The general linear classifier of Ashby & Gott (1988)"},
                     {.parameters =
                          [](std::size_t features) {
                            std::vector<Parameter> all = slope_parameters(features);
                            all.push_back(criterion_parameter(
                                "criterion", "the first category lies where b1 x1 + b2 x2 + ... exceeds this"));
                            all.push_back(noise_parameter());
                            return all;
                          },
                      .forms =
                          [](std::size_t features, std::span<const std::size_t> used) {
                            std::vector<std::size_t> terms(used.size());
                            std::ranges::transform(used, terms.begin(), [](std::size_t k) { return 1 + k; });
                            return std::vector{one_sided_form(linear_terms(features), terms)};
                          },
                      .boundary = one_sided_boundary,
                      .values = one_sided_values,
                      .reconcile = scale_to_length_one});
}

}  // namespace kindred::models::library
