#include "models/fit/kernel.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "models/core/errors.hpp"
#include "models/fit/apply.hpp"
#include "models/library/catalogue.hpp"
#include "tests/models/cases.hpp"

namespace kindred::models::cases {
namespace {

#ifdef __aarch64__
TEST_CASE("an Arm processor fits with NEON") {
  MESSAGE("The kernel runs on ", simd_target());
  CHECK(simd_target().starts_with("NEON"));
}
#endif

// Where in the bounds to look. At c = 160, products of similarities reach the edge of single precision's range.
struct Region {
  double c;
  bool largest_scales;  // such as gamma = 100
};
constexpr std::array<Region, 6> regions{{{0, false}, {6, false}, {6, true}, {160, false}, {700, false}, {700, true}}};

std::vector<double> point_in(const Region& region, const Problem& problem, RandomStream& random) {
  // A Euclidean distance has no slope where a weight of 0 makes it 0.
  const bool zero_weights = !problem.blocks()[0].formula.design.euclidean;
  std::vector<double> point;
  for (const auto& [low, high, kind, unit] : problem.coordinates()) {
    double value = random.uniform(low, std::min(high, low + 3));
    if (kind == Kind::weight) value = zero_weights && point.size() % 4 == 2 ? 0 : random.uniform(0.1, 1);
    if (kind == Kind::rate || kind == Kind::share) value = low + (high - low) * random.uniform(0.05, 0.95);
    if (kind == Kind::discrete) value = low + random.below(std::lround(high - low) + 1);
    if (kind == Kind::sensitivity) value = std::min(region.c, high);
    if (kind == Kind::scale && region.largest_scales) value = high;
    if (kind == Kind::offset) value = std::clamp(random.uniform(-1, 1) - 0.3 * region.c, low, high);
    point.push_back(value);
  }
  if (const auto budget = problem.attention_budget()) {
    const auto products = std::span(point).first(problem.attention_size());
    const double sum = std::accumulate(products.begin(), products.end(), 0.0);
    for (double& product : products) product *= std::min(region.c, *budget) / sum;
  }
  return point;
}

// One-sided differences of the oracle's loss, of second order, so that they can be taken at a bound of c.
std::vector<double> finite_differences(const std::string& model, const Problem& problem, std::span<const double> point,
                                       const Counts& counts, Loss loss, double step) {
  const oracle::Real here = expected_loss(model, problem, point, counts, loss);
  std::vector<double> slopes(point.size());
  for (std::size_t i = 0; i < point.size(); ++i) {
    const auto rise = [&](double by) {
      std::vector moved(point.begin(), point.end());
      moved[i] += by;
      return expected_loss(model, problem, moved, counts, loss) - here;
    };
    slopes[i] = problem.loss_scale() * (4 * rise(step) - rise(2 * step)) / (2 * step);
  }
  return slopes;
}

// Not a number if any value is not.
template <class Expected>
double largest_gap(const std::vector<double>& actual, const std::vector<Expected>& expected) {
  REQUIRE(actual.size() == expected.size());
  double largest = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double gap = std::abs(actual[i] - expected[i]);
    if (std::isnan(gap)) return gap;
    largest = std::max(largest, gap);
  }
  return largest;
}

std::vector<double> probability_sums(const Problem& problem, std::span<const double> log_probabilities) {
  std::vector<double> sums;
  for (const Block& block : problem.blocks()) {
    std::size_t cell = 0;
    for (const double value : block.counts_in(log_probabilities)) {
      if (cell++ % block.formula.design.responses() == 0) sums.push_back(0);
      sums.back() += std::exp(value);
    }
  }
  return sums;
}

// Where a similarity is exactly 0 the kernels hold it at a tiny number of their own, so such probes are left out.
template <class Value>
std::vector<Value> zero_where(const std::vector<bool>& vanishes, std::vector<Value> cells) {
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    if (vanishes[cell * vanishes.size() / cells.size()]) cells[cell] *= 0;
  }
  return cells;
}

double largest_gap_in(const std::vector<oracle::Real> oracle::Prediction::* part, const oracle::Prediction& expected,
                      const std::vector<double>& actual) {
  return largest_gap(zero_where(expected.vanishes, actual), zero_where(expected.vanishes, expected.*part));
}

// Rounding errors grow with the largest number on the way.
double largest_number(const Design& design, oracle::Values values, const oracle::Prediction& expected) {
  const double c = std::max({values["c"], values["c_old"], values["c_new"]}) * (design.gaussian ? 4 : 1);
  const double gamma = std::max(1.0, values["gamma"]);
  const double similarity = std::exp(gamma * std::ranges::max(expected.log_similarities));
  const double softmax = values["tau"] > 0 ? std::max(1.0, values["tau"] * similarity) : 1;
  return (3 + c) * gamma * softmax + std::abs(values["log_k"]);
}

void check_against_oracle(const std::string& model, const Problem& problem, const Region& region, RandomStream& random,
                          Loss loss = Loss::nll) {
  INFO(model, " at c = ", region.c, ", largest scales: ", region.largest_scales, ", ssd: ", loss == Loss::ssd);
  const std::vector<double> point = point_in(region, problem, random);
  const oracle::Prediction expected = expected_at(model, problem, point);
  const Counts counts = zero_where(expected.vanishes, random_counts(problem.count_size(), random));
  const double trials =
      loss == Loss::ssd ? problem.loss_scale() * counts.size() : std::reduce(counts.begin(), counts.end(), 1.0);
  const double total = problem.loss_scale() * expected_loss(model, problem, point, counts, loss);
  const auto slopes = finite_differences(model, problem, point, counts, loss, region.c > 0 ? -1e-6 : 1e-6);
  const double steepest = largest_gap(slopes, std::vector<double>(slopes.size()));
  const Design& design = problem.blocks()[0].formula.design;
  // With only one of these, similarity is the tip of a cone at c = 0: its slopes there do not make a gradient.
  const bool smooth = region.c > 0 || design.euclidean == design.gaussian;
  const double size = largest_number(design, values_at(problem, point), expected);

  on_every_simd_target([&] {
    for (const auto& [precision, rounding] : {std::pair(Precision::exact, 1e-14), std::pair(Precision::rough, 2e-6)}) {
      const double error = rounding * size;
      CAPTURE(rounding);
      const auto kernel = make_kernel(problem, precision);
      const Predictions predicted{kernel->log_probabilities(point, 1), kernel->log_similarities(point)};
      CHECK(largest_gap_in(&oracle::Prediction::log_probabilities, expected, predicted.log_probabilities) < error);
      CHECK(largest_gap_in(&oracle::Prediction::log_similarities, expected, predicted.log_similarities) < error);
      const std::vector<double> sums = probability_sums(problem, predicted.log_probabilities);
      CHECK(largest_gap(sums, std::vector(sums.size(), 1.0)) < error);

      std::vector<float> table(problem.count_size());
      kernel->tabulate(point, 1, table);
      CHECK(table == std::vector<float>(predicted.log_probabilities.begin(), predicted.log_probabilities.end()));

      const Losses losses = losses_at(*kernel, point, counts);
      CHECK(std::abs(losses.whole - total) < error * trials);
      CHECK(std::abs(losses.sum_of_blocks - total) < error * trials);
      if (smooth) CHECK(largest_gap(kernel->gradient(point, counts), slopes) < (1e-5 + error) * (trials + steepest));
    }
  });
}

const Region& any_region(RandomStream& random) { return regions[random.below(regions.size())]; }

// Every model, each in a region and with a loss drawn at random.
void check_catalogue(const Shape& shape, RandomStream& random) {
  INFO(describe(shape));
  const Design design = random_design(shape, random);
  for (const std::string& model : some_models_for(design, shape.features < 10 ? 50 : 10, random)) {
    const Region& region = any_region(random);
    const Loss loss = random.below(3) == 0 ? Loss::ssd : Loss::nll;
    // The bound on c decides which code the kernel runs.
    check_against_oracle(model, free_problem(model, design, std::max(region.c, 20.0), loss), region, random, loss);
  }
}

TEST_CASE("The oracle gives hand-worked probabilities") {
  Design design{.prototypes = {{1, 1}, {0, 0}},
                .memories = {{{{1, 1}, {1, 0}}, {{1, 0}, {0.5, 0.5}}, {{0, 0}, {0, 1}}}},
                .probes = {{{1, 0}}}};
  // The probe's similarity is 1/2 to 11, and 1/8 to 00.
  const oracle::Values values{{"c", std::log(16)},
                              {"w1", 0.75},
                              {"w2", 0.25},
                              {"gamma", 2},
                              {"log_k", std::log(2)},
                              {"guess", 0.5},
                              {"bias", 0.2},
                              {"bias_2", 0.8},
                              {"tau", 8 * std::log(2)},
                              {"c_old", std::log(81)},
                              {"c_new", 0},
                              {"memory", 0.5},
                              {"share", 0.5},
                              {"feature", 2},
                              {"direction", 1},
                              {"error", 0.1}};
  const auto first_response = [&](const std::string& model) {
    return static_cast<double>(std::exp(oracle::predict(model, design, values).log_probabilities[0]));
  };
  const std::map<std::string, double> by_hand{
      {"prototype", 4.0 / 5},       {"exemplar", 8.0 / 13},       {"exemplar+gamma", 64.0 / 89},
      {"prototype+guess", 0.65},    {"prototype+bias", 0.5},      {"prototype+softmax", 8.0 / 9},
      {"additive-prototype", 0.75}, {"additive-exemplar", 0.625}, {"twin-sensitivity", 0.9},
      {"mixture", 0.5625},          {"blend", 2.0 / 3},           {"rule", 0.1}};
  for (const auto& worked : by_hand)
    CHECK_MESSAGE(first_response(worked.first) == doctest::Approx(worked.second), worked.first);
  design.gaussian = true;  // the squared distances are 1/16 and 9/16
  CHECK(first_response("prototype") == doctest::Approx(4.0 / 5));
  design.gaussian = false;
  design.euclidean = true;
  CHECK(first_response("prototype") == doctest::Approx(1 / (1 + std::pow(16, 0.5 - std::sqrt(0.75)))));
  design.euclidean = false;
  design.task = Task::recognition;
  CHECK(first_response("prototype") == doctest::Approx(5.0 / 21));
  CHECK(first_response("exemplar") == doctest::Approx(13.0 / 29));
  CHECK(first_response("exemplar+gamma") == doctest::Approx(169.0 / 297));
}

TEST_CASE("Every model's predictions, loss and gradient agree with the oracle on every SIMD target") {
  RandomStream random(StreamKey(1));
  // Features and categories. The oracle's gradient is slow where both are many.
  const std::vector<std::pair<std::size_t, std::size_t>> sizes{{1, 2},  {2, 3},  {2, 5}, {10, 2},
                                                               {10, 5}, {15, 3}, {32, 2}};
  for (const Task task : both_tasks) {
    for (const auto& [features, categories] : sizes) {
      for (const bool continuous : {false, true}) {
        check_catalogue({task, features, categories, continuous, 1 + random.below(3), 7}, random);
      }
    }
  }
}

TEST_CASE("So they do with the Euclidean metric, Gaussian decay, and both") {
  RandomStream random(StreamKey(6));
  for (const Task task : both_tasks) {
    for (const auto& [euclidean, gaussian] : {std::pair(true, false), {false, true}, {true, true}}) {
      check_catalogue({task, 5, 2, false, 2, 7, euclidean, gaussian}, random);
      check_catalogue({task, 2, 2, true, 1, 7, euclidean, gaussian}, random);
      check_catalogue({task, 3, 3, true, 2, 7, euclidean, gaussian}, random);
    }
  }
}

TEST_CASE("A similarity of exactly 0 gives a vanishing probability, and a finite loss and gradient") {
  const Design design{.prototypes = {{1, 1}, {0, 0}},
                      .memories = {{{{1, 1}, {1, 0}}, {{0, 0}, {0, 1}}}},
                      .probes = {{{0, 0}}, {{1, 0}}}};
  for (const char* model : {"additive-prototype", "additive-exemplar"}) {
    const Problem problem = free_problem(model, design);
    const std::vector<double> point(problem.coordinates().size(), 0.5);
    on_every_simd_target([&] {
      for (const Precision precision : {Precision::exact, Precision::rough}) {
        const auto kernel = make_kernel(problem, precision);
        CHECK(std::exp(kernel->log_probabilities(point, 1)[0]) < 1e-9);
        const Counts counts{1, 1, 2, 1};
        const std::vector<double> gradient = kernel->gradient(point, counts);
        CHECK(std::isfinite(
            std::reduce(gradient.begin(), gradient.end(), losses_at(*kernel, point, counts).sum_of_blocks)));
      }
    });
  }
}

TEST_CASE("A fixed parameter keeps its value, is not counted, and leaves the rest in agreement with the oracle") {
  RandomStream random(StreamKey(2));
  for (const Task task : both_tasks) {
    const Design design = random_design({.task = task, .categories = 3, .probes = 5}, random);
    for (const std::string& model : catalogue_for(design)) {
      const Formula formula = find_model(model).formula(design);
      for (const Parameter& parameter : formula.parameters) {
        const double value = parameter.name == "w2" ? 0 : 0.3;
        INFO(model, " with ", parameter.name, " fixed");
        const Problem problem({{formula, {{parameter.name, value}}}}, 700);
        CHECK(problem.blocks()[0].free_parameters == free_problem(model, design).blocks()[0].free_parameters - 1);
        CHECK(values_at(problem, point_in(regions[1], problem, random)).at(parameter.name) == value);
        check_against_oracle(model, problem, regions[1 + 3 * random.below(2)], random);
      }
    }
  }
}

TEST_CASE("With every parameter given, a prediction is the oracle's") {
  RandomStream random(StreamKey(3));
  for (const Task task : both_tasks) {
    const Design design = random_design({.task = task, .features = 32, .categories = 5, .memories = 2}, random);
    for (const std::string& model : catalogue_for(design)) {
      const Problem problem = free_problem(model, design);
      const Region& region = any_region(random);
      INFO(model, " at c = ", region.c);
      const oracle::Values values = values_at(problem, point_in(region, problem, random));
      const oracle::Prediction expected = oracle::predict(model, design, values);
      const Predictions predicted = predict(find_model(model), design, values);
      CHECK(largest_gap_in(&oracle::Prediction::log_probabilities, expected, predicted.log_probabilities) <
            1e-14 * largest_number(design, values, expected));
    }
  }
}

TEST_CASE("Two blocks share their weights and nothing else, and agree with the oracle") {
  RandomStream random(StreamKey(4));
  for (const std::size_t categories : {2, 3}) {
    const Design first = random_design({.features = 5, .categories = categories}, random);
    const Design second = random_design({Task::recognition, 5, categories}, random);
    const std::vector<std::string> with_recognition = catalogue_for(second);
    for (const std::string& model : catalogue_for(first)) {
      if (std::ranges::count(with_recognition, model) == 0) continue;
      const Problem problem({{find_model(model).formula(first), {}}, {find_model(model).formula(second), {}}}, 700);
      for (int draw = 0; draw < 3; ++draw) check_against_oracle(model, problem, any_region(random), random);

      std::vector<double> point(problem.coordinates().size());
      std::iota(point.begin(), point.end(), 1);
      const oracle::Values later = values_at(problem, point, 1);
      for (const auto& [name, value] : values_at(problem, point, 0)) {
        CHECK_MESSAGE((later.at(name) == value) == name.starts_with('w'), model, " ", name);
      }
      CHECK(problem.blocks()[0].free_parameters + problem.blocks()[1].free_parameters == point.size() - 1);
    }
  }
}

TEST_CASE("Unknown, repeated and unidentifiable parts of a model are refused") {
  RandomStream random(StreamKey(5));
  for (const char* name : {"", "gamma", "exemplar+", "exemplar+prototype", "exemplar+gamma+gamma"}) {
    CHECK_THROWS_AS(find_model(name), InputError);
  }
  CHECK_THROWS_AS(free_problem("prototype+gamma", random_design({}, random)), InputError);
}

}  // namespace
}  // namespace kindred::models::cases
