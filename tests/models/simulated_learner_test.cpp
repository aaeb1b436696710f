#include "models/inference/simulated_learner.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "models/core/feedback.hpp"
#include "tests/models/cases.hpp"

namespace kindred::models::cases {
namespace {

TEST_CASE("A simulated learner of any model answers as the oracle does with the parameters that it drew") {
  const std::vector<Stimulus> studied{{1, 1, 1, 0}, {0, 0, 0, 1}, {1, 0, 1, 1}, {0, 1, 1, 0}, {1, 1, 0, 1}};
  Feedback feedback(2);
  for (std::size_t index = 0; index < studied.size(); ++index) feedback.add(studied[index], index % 2, 1);
  const Design design{.prototypes = {{1, 1, 1, 1}, {0, 0, 0, 0}},
                      .memories = {feedback.memory()},
                      .probes = {{studied[0]}, {studied[3]}, {{1, 0, 0, 0}}}};
  for (const std::string& model : catalogue_for(design)) {
    INFO(model);
    SimulatedLearner learner(model, design.prototypes, StreamKey(1).with(model));
    CHECK(learner.category_probabilities(studied[0]) == std::vector{0.5, 0.5});
    for (std::size_t index = 0; index < studied.size(); ++index) learner.study(studied[index], index % 2);
    const auto drawn = learner.parameters();
    const oracle::Values values(drawn.begin(), drawn.end());
    if (values.contains("bias")) CHECK(values.at("bias") + values.at("bias_2") == doctest::Approx(1));
    if (values.contains("feature")) CHECK(values.at("feature") == std::round(values.at("feature")));
    const oracle::Prediction expected = oracle::predict(model, design, values);
    for (std::size_t index = 0; const Probe& probe : design.probes) {
      const double first = learner.category_probabilities(probe.features).at(0);
      CHECK(std::abs(first - std::exp(expected.log_probabilities[2 * index++])) < 1e-9);
      CHECK(std::abs(learner.old_probability(probe.features) - 0.5) <= 0.5);
    }
  }
}

}  // namespace
}  // namespace kindred::models::cases
