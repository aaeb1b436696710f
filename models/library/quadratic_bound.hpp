#pragma once

#include <fmt/format.h>

#include "models/bounds/bound_model.hpp"

namespace kindred::models::library {
namespace conic {

inline std::vector<Parameter> parameters(std::size_t features) {
  std::vector<Parameter> all = slope_parameters(features);
  for (std::size_t later = 1; later <= features; ++later) {
    for (std::size_t earlier = 1; earlier <= later; ++earlier) {
      all.push_back(coefficient_parameter(fmt::format("b{}_{}", earlier, later),
                                          fmt::format("that of feature {} times feature {}", earlier, later), 2));
    }
  }
  all.push_back(criterion_parameter("criterion", "the first category lies where the sum of the terms exceeds this"));
  all.push_back(noise_parameter());
  return all;
}

inline std::vector<BoundForm> forms(std::size_t features, std::span<const std::size_t> used) {
  std::vector<std::size_t> terms;
  for (const std::size_t later : used) {
    terms.push_back(1 + later);
    for (const std::size_t earlier : used) {
      if (earlier <= later) terms.push_back(product_term(features, later, earlier));
    }
  }
  return {one_sided_form(quadratic_terms(features), terms)};
}

inline std::string unidentifiable(const Design& design) {
  constexpr std::size_t most_features = 4;
  if (design.features() > most_features) return fmt::format("it takes at most {} features", most_features);
  for (std::size_t k = 0; k < design.features(); ++k) {
    std::set<double> values;
    for (const Probe& probe : design.probes) values.insert(probe.features[k]);
    if (values.size() == 2 && design.probes.size() > 2)
      return "a feature has only two values, so its square says nothing that it does not";
  }
  return "";
}

}  // namespace conic

inline Component quadratic_bound() {
  return bound_model(
      {.name = "quadratic-bound",
       .meaning = "Combines the features, and answers by a curved bound between the categories",
       .source = "The general quadratic classifier of Maddox & Ashby (1993), with noise of constant variance",
       .unidentifiable = conic::unidentifiable},
      {conic::parameters, conic::forms, one_sided_boundary, one_sided_values, scale_to_length_one});
}

}  // namespace kindred::models::library
