#pragma once

#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component twin_sensitivity() {
  return {.name = "twin-sensitivity",
          .meaning = "The prototype model, with one sensitivity for training items and another for the rest",
          .source = "Smith & Minda (2000)",
          .parameters = {{"c_old", "the sensitivity for training items", Parameter::Kind::sensitivity, 0, 700, 5, 20},
                         {"c_new", "the sensitivity for other items", Parameter::Kind::sensitivity, 0, 700, 2, 8}},
          .uses_prototypes = true,
          .clashes = {{"gamma", "only the products of gamma and the sensitivities matter"}},
          .similarity =
              [](Formula& formula, const std::vector<Parameter>& own) {
                formula.attend(std::nullopt);
                formula.steps.emplace_back(step::SummedSimilarity{formula.prototype_rows()});
                std::vector<bool> probes = formula.design.old_probes();
                formula.steps.emplace_back(step::Power{formula.add(own[0]), probes});
                probes.flip();
                formula.steps.emplace_back(step::Power{formula.add(own[1]), probes});
              },
          .unidentifiable = [](const Design& design) -> std::string {
            const std::vector<bool> old = design.old_probes();
            return std::ranges::min(old) == std::ranges::max(old)
                       ? "it needs both training items and new ones among those answered"
                       : "";
          }};
}

}  // namespace kindred::models::library
