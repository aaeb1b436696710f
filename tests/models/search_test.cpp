#include "models/fit/search.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "tests/models/cases.hpp"

namespace kindred::models::cases {
namespace {

Fit best_fit(const Problem& problem, const Counts& counts) { return Search(problem, counts).fit(counts).front(); }

// The counts that so many trials of each probe give on average.
Counts expected_counts(const oracle::Prediction& prediction, double trials) {
  Counts counts;
  counts.reserve(prediction.log_probabilities.size());
  for (const oracle::Real value : prediction.log_probabilities) counts.push_back(trials * std::exp(value));
  return counts;
}

oracle::Values typical_values(const Formula& formula, RandomStream& random) {
  oracle::Values values;
  for (const Parameter& parameter : formula.parameters) {
    values[parameter.name] =
        random.uniform(parameter.typical_low, (parameter.typical_low + parameter.typical_high) / 2);
  }
  double sum = 0;
  for (std::size_t k = 0; k < formula.design.features(); ++k) sum += values[weight_name(k)];
  for (std::size_t k = 0; k < formula.design.features(); ++k) values[weight_name(k)] /= sum;
  if (values.contains("log_k")) values["log_k"] = -2;
  return values;
}

TEST_CASE("A fit does not depend on its neighbours in a batch, to the last bit") {
  constexpr std::size_t sets = 19;  // more than the widest vector has lanes
  RandomStream random(StreamKey(11));
  for (const Shape& shape : {Shape{}, Shape{Task::recognition}, Shape{Task::categorization, 3, 3, true}}) {
    const Design design = random_design(shape, random);
    for (const std::string& model : catalogue_for(design)) {
      INFO(model, ", ", describe(shape));
      const Problem problem = free_problem(model, design);
      const std::size_t cells = problem.count_size();
      const Counts counts = random_counts(sets * cells, random);
      on_every_simd_target([&] {
        const Search search(problem, std::span(counts).first(cells));
        const std::vector<Fit> together = search.fit(counts);
        for (std::size_t set = 0; set < sets; set += 2) {
          const Fit alone = search.fit(std::span(counts).subspan(set * cells, cells)).front();
          CHECK(alone.loss == together[set].loss);
          CHECK(alone.point == together[set].point);
        }
      });
    }
  }
}

TEST_CASE("A fit keeps within its bounds, max-c included, and its parameters give its loss") {
  RandomStream random(StreamKey(12));
  for (const Task task : both_tasks) {
    const Design design = random_design({.task = task, .features = 6}, random);
    for (const std::string& model : catalogue_for(design)) {
      const Formula formula = free_problem(model, design).blocks()[0].formula;
      const Counts strong = expected_counts(oracle::predict(model, design, typical_values(formula, random)), 50);
      for (const double max_c : {0.001, 2.0, 20.0, 700.0}) {
        for (const Counts& counts : {strong, random_counts(strong.size(), random)}) {
          INFO(model, ", max-c ", max_c);
          const Problem problem = free_problem(model, design, max_c);
          const Fit fit = best_fit(problem, counts);
          CHECK(std::abs(fit.loss - expected_at(model, problem, fit.point).nll(counts)) < 1e-8);
          const oracle::Values values = values_at(problem, fit.point);
          double weights = 0;
          for (const Parameter& parameter : formula.parameters) {
            const double value = values.at(parameter.name);
            CHECK(value >= parameter.low);
            CHECK(value <= (parameter.kind == Kind::sensitivity ? max_c : parameter.high));
            weights += parameter.kind == Kind::weight ? value : 0;
          }
          CHECK(weights == doctest::Approx(1).epsilon(1e-12));
        }
      }
    }
  }
}

TEST_CASE("Responses that a model can predict perfectly are fitted to below 1e-5") {
  RandomStream random(StreamKey(13));
  for (const Task task : both_tasks) {
    for (const std::size_t features : {4, 8, 10}) {
      Design design = random_design({.task = task, .features = features, .probes = 30}, random);
      design.prototypes = {Stimulus(features, 1), Stimulus(features, 0)};
      design.memories = {{{design.prototypes[0], {1, 0}}, {design.prototypes[1], {0, 1}}}};
      // The first response goes to items with most of three features, or, in recognition, with all three alike.
      Counts counts;
      for (const Probe& probe : design.probes) {
        const double ones = probe.features[0] + probe.features[1] + probe.features[2];
        const bool first = task == Task::recognition ? ones == 0 || ones == 3 : ones >= 2;
        counts.insert(counts.end(), {first ? 2.0 : 0, first ? 0 : 2.0});
      }
      for (const std::string& model : catalogue_for(design)) {
        INFO(model, ", ", describe({task, features}));
        CHECK(best_fit(free_problem(model, design), counts).loss < 1e-5);
      }
    }
  }
}

TEST_CASE("Large counts give back the probabilities that generated them") {
  RandomStream random(StreamKey(14));
  for (const Task task : both_tasks) {
    for (const Shape& shape : {Shape{task, 4, 2, false, 1, 30}, Shape{task, 6, 3, false, 2, 40},
                               Shape{task, 3, 3, true, 1, 30}, Shape{task, 32, 2, false, 1, 80}}) {
      const Design design = random_design(shape, random);
      for (const std::string& model : catalogue_for(design)) {
        INFO(model, ", ", describe(shape));
        const Problem problem = free_problem(model, design);
        const auto truth = oracle::predict(model, design, typical_values(problem.blocks()[0].formula, random));
        const Counts counts = expected_counts(truth, 1000);
        const Fit fit = best_fit(problem, counts);
        CHECK(fit.loss - truth.nll(counts) < 0.01);
        const Counts fitted = expected_counts(expected_at(model, problem, fit.point), 1000);
        CHECK(std::ranges::equal(fitted, counts, [](double a, double b) { return std::abs(a - b) < 2; }));
      }
    }
  }
}

}  // namespace
}  // namespace kindred::models::cases
