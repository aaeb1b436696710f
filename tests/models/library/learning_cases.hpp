#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "models/core/feedback.hpp"
#include "models/fit/apply.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"
#include "tests/models/cases.hpp"

// What every learning model must do.
namespace kindred::models::cases {

// Eight items with noisy feedback, and a new item without any after every fifth lesson. Each feature spans 0 to 1.
inline Design random_sequence(const Shape& shape, std::size_t trials, RandomStream& random) {
  const auto item = [&] {
    Stimulus features(shape.features);
    for (double& value : features) value = shape.continuous ? random.uniform() : random.below(2);
    return features;
  };
  std::vector<Stimulus> items{Stimulus(shape.features, 0), Stimulus(shape.features, 1)};
  while (items.size() < 8) items.push_back(item());
  Feedback feedback(shape.categories);
  Design design{.prototypes = {shape.categories, items[0]}, .euclidean = shape.euclidean, .gaussian = shape.gaussian};
  for (std::size_t trial = 0; trial < trials; ++trial) {
    const std::size_t shown = trial < items.size() ? trial : random.below(items.size());
    if (trial % 5 == 4) design.probes.push_back({item(), 0, trial});
    design.probes.push_back({items[shown], 0, trial});
    feedback.add(items[shown], random.uniform() < 0.9 ? shown % shape.categories : random.below(shape.categories), 1);
  }
  design.lessons = feedback.lessons();
  design.memories = {feedback.memory()};
  return design;
}

// `Plain` is the model written out for one set of parameters, with `outputs(item)` and `learn(item, category)`.
template <class Plain>
std::vector<double> plain_probabilities(const Design& design, const NamedValues& values, double scale) {
  Plain plain(design, values);
  std::vector<double> probabilities;
  std::size_t taught = 0;
  for (const Probe& probe : design.probes) {
    for (; taught < probe.lessons; ++taught)
      plain.learn(design.lessons->at(taught).features, design.lessons->at(taught).category);
    const std::vector<double> outputs = plain.outputs(probe.features);
    double sum = 0;
    for (const double output : outputs) sum += std::exp(scale * output);
    for (const double output : outputs) probabilities.push_back(std::exp(scale * output) / sum);
  }
  return probabilities;
}

template <class Plain>
void check_against_plain(const std::string& name, const std::string& scale, const Shape& shape) {
  INFO(describe(shape));
  RandomStream random(StreamKey(1).with(describe(shape)));
  const Design design = random_sequence(shape, 60, random);
  const Model model = find_model(name);
  // More sets than there are lanes, so that each must keep to its own.
  std::vector<double> points;
  std::vector<double> expected;
  constexpr std::size_t sets = 11;
  for (std::size_t set = 0; set < sets; ++set) {
    const NamedValues values = draw_parameters(model.formula(design), random);
    for (const Parameter& parameter : model.formula(design).parameters) points.push_back(values.at(parameter.name));
    std::ranges::copy(plain_probabilities<Plain>(design, values, values.at(scale)), std::back_inserter(expected));
  }
  on_every_simd_target([&] {
    const std::vector<double> logs = fitter_for(model, {{design}})->predict(points, sets).log_probabilities;
    REQUIRE(logs.size() == expected.size());
    double worst = 0;
    for (std::size_t cell = 0; cell < logs.size(); ++cell)
      worst = std::max(worst, std::abs(std::exp(logs[cell]) - expected[cell]));
    CHECK(worst < 1e-7);
  });
}

// The best fit is no worse than the truth, and its loss is that of its own predictions.
inline void check_fits(const std::string& name, const Shape& shape) {
  INFO(describe(shape));
  RandomStream random(StreamKey(2).with(describe(shape)));
  const Design design = random_sequence(shape, 120, random);
  const Model model = find_model(name);
  const NamedValues truth = draw_parameters(model.formula(design), random);
  Counts counts(design.probes.size() * shape.categories);
  for (std::size_t probe = 0; probe < design.probes.size(); ++probe)
    counts[probe * shape.categories] = probe % 7 == 0 ? 2 : 1;
  draw_responses(predict(model, design, truth).log_probabilities, Counts(counts), shape.categories, random, counts);
  const auto loss_at = [&](const NamedValues& values) {
    return -std::inner_product(counts.begin(), counts.end(), predict(model, design, values).log_probabilities.begin(),
                               0.0);
  };
  for (const std::size_t fixed_count : {0, 2, 4}) {
    const NamedValues fixed(truth.begin(), std::next(truth.begin(), fixed_count));
    const auto fitter = fitter_for(model, {{design}, counts, fixed});
    const Fit fit = fitter->fit(counts, Effort::quick).front();
    const Estimates found = fitter->estimates(fit.point, 0);
    CHECK(found.free_parameters == 4 - fixed_count);
    CHECK(fit.loss <= loss_at(truth) + 1e-6);
    CHECK(fit.loss == doctest::Approx(loss_at(found.named())).epsilon(1e-8));
    for (const auto& [parameter, value] : fixed) CHECK(found.named().at(parameter) == value);
  }
}

}  // namespace kindred::models::cases
