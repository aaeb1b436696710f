#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "models/inference/cross_fitting.hpp"
#include "models/inference/generators.hpp"
#include "models/inference/marginal_likelihood.hpp"
#include "models/inference/priors.hpp"
#include "tests/models/cases.hpp"

namespace kindred::models::cases {
namespace {

// The midpoint rule over w1, which a flat Dirichlet makes uniform, and over log c.
double marginal_by_quadrature(const std::string& model, const Design& design, const Counts& counts) {
  constexpr int steps = 60;
  oracle::Real sum = 0;
  for (int i = 0; i < steps; ++i) {
    for (int j = 0; j < steps; ++j) {
      const double w = (i + 0.5) / steps;
      sum +=
          std::exp(-oracle::predict(model, design, {{"c", std::pow(100, (j + 0.5) / steps)}, {"w1", w}, {"w2", 1 - w}})
                        .nll(counts));
    }
  }
  return std::log(sum / steps / steps);
}

TEST_CASE("Marginal likelihoods agree with quadrature, within their stated error") {
  const Design design{.prototypes = {{1, 1}, {0, 0}},
                      .memories = {{{{1, 1}, {1, 0}}, {{1, 0}, {1, 0}}, {{0, 0}, {0, 1}}}},
                      .probes = {{{0, 0}}, {{0, 1}}, {{1, 0}}, {{1, 1}}}};
  for (const Counts& counts : {Counts{1, 9, 3, 7, 8, 2, 10, 0}, Counts{10, 90, 30, 70, 80, 20, 93, 7}}) {
    for (const char* model : {"prototype", "exemplar"}) {
      const Estimate estimate = log_marginal_likelihood(free_problem(model, design), counts, 4000, StreamKey(1));
      CHECK(estimate.error < 0.05);
      CHECK(std::abs(estimate.value - marginal_by_quadrature(model, design, counts)) < 4 * estimate.error);
    }
  }
}

TEST_CASE(
    "In ten dimensions, marginal likelihoods scatter as their errors say, around the plain average over the prior") {
  RandomStream random(StreamKey(2));
  for (const Task task : both_tasks) {
    const Problem problem =
        free_problem("exemplar", random_design({.task = task, .features = 9, .probes = 18}, random));
    Counts counts(problem.count_size(), 1);
    std::vector<double> point(problem.coordinates().size(), 0.7);
    point.back() = task == Task::recognition ? -1 : 4;
    draw_responses(make_kernel(problem, Precision::exact)->predict(point, 1).log_probabilities, Counts(counts), 2,
                   random, counts);

    constexpr std::size_t draws = 40000;
    Prior prior(problem, Prior::Breadth::broad, counts);
    std::vector<double> uniforms(draws * prior.dimensions());
    for (double& uniform : uniforms) uniform = random.uniform();
    const std::vector<double> predicted = prior.predict(uniforms).log_probabilities;
    double average = 0;
    for (std::size_t draw = 0; draw < draws; ++draw) {
      average +=
          std::exp(std::inner_product(counts.begin(), counts.end(), &predicted[draw * counts.size()], 0.0)) / draws;
    }
    double squares = 0;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
      const Estimate estimate = log_marginal_likelihood(problem, counts, 2000, StreamKey(seed));
      squares += std::pow((estimate.value - std::log(average)) / std::hypot(estimate.error, 0.02), 2) / 10;
    }
    CHECK(squares < 4);
  }
}

TEST_CASE("Every model has a prior that gives proper probabilities") {
  RandomStream random(StreamKey(3));
  for (const Task task : both_tasks) {
    const Design design = random_design({.task = task}, random);
    for (const std::string& model : catalogue_for(design)) {
      INFO(model);
      const Problem problem = free_problem(model, design);
      const Estimate estimate =
          log_marginal_likelihood(problem, random_counts(problem.count_size(), random), 500, StreamKey(1));
      CHECK(estimate.value < 0);
      CHECK(estimate.error <= 1);
    }
  }
}

TEST_CASE("Cross-fitting cuts between the two distributions, wherever zero lies, and is never certain") {
  RandomStream random(StreamKey(4));
  std::vector<double> high(500);
  std::vector<double> low(500);
  for (std::size_t i = 0; i < high.size(); ++i) {
    high[i] = std::sinh(2 + random.uniform(-1, 1) + random.uniform(-1, 1));
    low[i] = std::sinh(random.uniform(-1, 1) + random.uniform(-1, 1));
  }
  CHECK(std::abs(first_model_probability(std::sinh(1), high, low) - 0.5) < 0.08);
  CHECK(first_model_probability(0.1, high, low) < 0.15);
  CHECK(first_model_probability(1e6, high, low) == doctest::Approx(0.99));
  CHECK(first_model_probability(3, high, low) == doctest::Approx(1 - first_model_probability(3, low, high)));
  CHECK(first_model_probability(50, high, high) == doctest::Approx(0.5));
  CHECK(first_model_probability(0, std::vector(9, 0.0), std::vector(9, 0.0)) == 0.5);
  CHECK(first_model_probability(40, std::vector(9, 40.0), std::vector(9, -40.0)) > 0.95);
}

}  // namespace
}  // namespace kindred::models::cases
