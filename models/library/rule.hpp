#pragma once

#include <cmath>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"
#include "models/core/model.hpp"

namespace kindred::models::library {

inline Component rule() {
  return {
      .name = "rule",
      .meaning = "Answers by one feature, with an error rate",
      .source = "A one-feature rule, as a check on apparent prototype users",
      .parameters = {{"feature", "which one, counting from 1", Parameter::Kind::discrete, 1, max_features},
                     {"direction", "its value that means the first category", Parameter::Kind::discrete, 0, 1},
                     {"error", "the probability of answering against it", Parameter::Kind::rate, 0, 0.5, 0.02, 0.2}},
      .is_rule = true,
      .clashes = {{"gamma", "gamma would only rename the error rate"},
                  {"softmax", "tau would only rename the error rate"},
                  {"guess", "guessing would only rename the error rate"}},
      .similarity = [](Formula& formula, const std::vector<Parameter>& own) {
        require_feature_matches(formula.design);
        if (formula.design.categories() != 2)
          throw InputError("a binary feature can decide only between two categories");
        for (const Parameter& parameter : own) formula.add(parameter);
        formula.parameters.front().high = formula.design.features();
        formula.steps.emplace_back(step::Rule{});
        formula.follow_training = [](const Design& design, const NamedValues& /*fixed*/, NamedValues& values) {
          const std::vector<Stimulus> means = design.memories.empty() || design.memories.back().empty()
                                                  ? design.prototypes
                                                  : category_means(design.memories.back(), Strength::frequency);
          const auto k = static_cast<std::size_t>(values.at("feature")) - 1;
          if (std::abs(means[0][k] - means[1][k]) > 1e-9) values["direction"] = means[0][k] > means[1][k] ? 1 : 0;
        };
      }};
}

}  // namespace kindred::models::library
