#pragma once

#include "models/core/model.hpp"
#include "models/library/additive_prototype.hpp"

namespace kindred::models::library {

inline Component mixture() {
  return {
      .name = "mixture",
      .meaning = "Recalls a training item, or guesses, or uses the additive prototype model",
      .source = "Smith & Minda (2000); the treatment of new items is our reading",
      .parameters = {guess_parameter(),
                     {"memory", "the probability of recalling a training item", Parameter::Kind::rate, 0, 1, 0.2, 0.8}},
      .uses_prototypes = true,
      .clashes = {{"guess", "mixture guesses already"}},
      .similarity = additive_prototype().similarity,
      .after_choice =
          [](Formula& formula, const std::vector<Parameter>& own) {
            add_guessing(formula, own[0]);
            step::Override recall{formula.add(own[1])};
            for (const Probe& probe : formula.design.probes) {
              const Exemplar* const studied = formula.design.studied(probe);
              recall.distributions.push_back(studied != nullptr ? studied->shares : std::vector<double>());
            }
            formula.steps.emplace_back(std::move(recall));
          },
      .unidentifiable = [](const Design& design) -> std::string {
        return std::ranges::max(design.old_probes()) ? ""
                                                     : "no training item was answered, so there is nothing to recall";
      }};
}

}  // namespace kindred::models::library
