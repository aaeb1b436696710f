#include "models/noise/simulated_learner.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"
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

// Two squares of exemplars, side by side on the first feature. Within each, a feature's SD is 1.28 units.
Design two_squares(double unit) {
  Feedback feedback(2);
  for (int place = 0; place < 200; ++place) {
    const int category = place / 100;
    const int row = place / 10 % 10;
    feedback.add({unit * (place % 10 * 0.445 + 3 * category), unit * row * 0.445}, category, 1);
  }
  return {.prototypes = derive_prototypes(feedback.memory()), .memories = {feedback.memory()}, .euclidean = true};
}

TEST_CASE("A simulated learner uses the study's metric, decay and fixed values") {
  Design design = two_squares(1);
  design.probes = {{{3.2, 1}}};
  for (const int kind : {0, 1, 2, 3}) {
    design.euclidean = kind % 2 == 1;
    design.gaussian = kind > 1;
    SimulatedLearner learner(
        "exemplar+softmax", design.prototypes, StreamKey(kind),
        {design.euclidean, design.gaussian, {{"tau", 0.3}, {"w2", 0.2}}, Noise::none, design.memories[0]});
    for (const auto& [item, shares, strength] : design.memories[0]) learner.study(item, shares[0] == 1 ? 0 : 1);
    const auto drawn = learner.parameters();
    const oracle::Values values(drawn.begin(), drawn.end());
    CHECK(values.at("tau") == 0.3);
    CHECK(values.at("w1") == doctest::Approx(0.8));
    CHECK(values.at("c") < 2);
    CHECK(learner.category_probabilities({3.2, 1})[0] ==
          doctest::Approx(std::exp(oracle::predict("exemplar+softmax", design, values).log_probabilities[0])));
  }
}

TEST_CASE("The ranges of c and tau follow the units of continuous features") {
  for (const double unit : {1.0, 10.0, 0.01}) {
    Formula formula = find_model("exemplar+softmax").formula(two_squares(unit));
    suit_ranges_to_design(formula);
    CHECK(formula.parameters[formula.find("c").value()].typical_high == doctest::Approx(2 / unit));
    CHECK(formula.parameters[formula.find("tau").value()].typical_high == 2);
  }
}

TEST_CASE("Noise of size 0 leaves every model as the oracle has it") {
  RandomStream random{StreamKey(3)};
  for (const int kind : {0, 1, 2, 3, 4}) {
    const Design design = random_design({.task = kind == 4 ? Task::recognition : Task::categorization,
                                         .categories = kind == 0 ? 3U : 2U,
                                         .continuous = true,
                                         .memories = 2,
                                         .probes = 5,
                                         .euclidean = kind % 2 == 1,
                                         .gaussian = kind > 1},
                                        random);
    for (const std::string& model : catalogue_for(design)) {
      INFO(model, kind);
      const Formula formula = find_model(model).formula(design);
      const NamedValues values = draw_parameters(formula, random);
      const oracle::Prediction expected = oracle::predict(model, design, values);
      const NoisyModel noisy(formula, values, feature_sds(design));
      for (std::size_t probe = 0; probe < design.probes.size(); ++probe) {
        const double first = noisy.trial(probe, noise_forms.at(probe), 0, random)[0];
        CHECK(std::abs(first - std::exp(expected.log_probabilities[probe * design.responses()])) < 1e-9);
      }
    }
  }
}

TEST_CASE("Noise in perception, attention and sensitivity reaches one SD either way") {
  Design design = two_squares(1);
  design.probes = {{{3, 0}}};
  design.prototypes = {{0, 0}, {6, 2}};
  design.euclidean = false;
  Formula formula = find_model("prototype").formula(design);
  suit_ranges_to_design(formula);
  // The log-odds are c * (w1 * (6 - 2 * x1) + w2 * (|2 - x2| - |x2|)).
  const auto reach = [&](Noise noise, double w1) {
    const NoisyModel noisy(formula, {{"c", 1}, {"w1", w1}, {"w2", 1 - w1}}, feature_sds(design));
    RandomStream random{StreamKey(1)};
    std::vector<double> odds(3000);
    for (double& value : odds) {
      const std::vector<double> p = noisy.trial(0, noise, 1, random);
      value = std::log(p[0] / p[1]);
    }
    return (std::ranges::max(odds) - std::ranges::min(odds)) / 2;
  };
  CHECK(reach(Noise::none, 0.5) == 0);
  CHECK(reach(Noise::perception, 1) == doctest::Approx(2 * 1.278).epsilon(0.01));
  CHECK(reach(Noise::attention, 0.5) == doctest::Approx(2 * 0.289).epsilon(0.01));
  CHECK(reach(Noise::attention, 1) == doctest::Approx(0.289).epsilon(0.01));
  CHECK(reach(Noise::sensitivity, 0.5) == doctest::Approx(0.577).epsilon(0.01));
}

TEST_CASE("Noise that means nothing is refused with the reason") {
  const auto make = [](std::string_view model, Noise noise, const std::vector<Stimulus>& prototypes) {
    const SimulatedLearner learner(model, prototypes, StreamKey(1), {.noise = noise});
  };
  const std::vector<Stimulus> binary{{1, 1}, {0, 0}};
  CHECK_NOTHROW(make("exemplar", Noise::attention, binary));
  CHECK_THROWS_WITH_AS(make("exemplar", Noise::perception, binary), doctest::Contains("binary"), InputError);
  CHECK_THROWS_WITH_AS(make("rule", Noise::sensitivity, binary), doctest::Contains("no similarity"), InputError);
  CHECK_THROWS_WITH_AS(make("guess", Noise::similarity, binary), doctest::Contains("guesser"), InputError);
  CHECK_THROWS_WITH_AS(make("exemplar", Noise::attention, {{2}, {3}}), doctest::Contains("one feature"), InputError);
  CHECK_THROWS_AS(find_noise("loud"), InputError);
}

}  // namespace
}  // namespace kindred::models::cases
