#include <fmt/core.h>

#include <cmath>

#include "models/core/workers.hpp"
#include "models/fit/apply.hpp"
#include "models/library/catalogue.hpp"
#include "tools/benchmark/baseline/scoreboard.hpp"
#include "tools/benchmark/measure.hpp"
#include "tools/benchmark/samples.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {
namespace {

struct ContinuousCase {
  std::size_t features;
  const char* model;
  bool euclidean;
  bool joint = false;  // with a recognition test of the same items

  [[nodiscard]] std::string name() const {
    return fmt::format("{} | `{}`, {}{}", features, model, euclidean ? "Euclidean" : "city-block",
                       joint ? ", joint" : "");
  }
};
constexpr auto continuous_cases = std::to_array<ContinuousCase>({
    {2, "exemplar", false},
    {2, "exemplar", false, true},
    {2, "exemplar+softmax", true},
    {3, "exemplar", false},
    {3, "exemplar", false, true},
    {3, "exemplar+softmax", true},
});

// Two overlapping normal categories of 50 items each, and a grid of 25 or 27 test items. Each feature runs from 0 to 1.
models::Design normal_design(const ContinuousCase& shape, models::RandomStream& random) {
  models::Design design{.prototypes = {{}, {}}, .memories = {{}}, .euclidean = shape.euclidean};
  for (std::size_t k = 0; k < shape.features; ++k) {
    const double half_distance = random.uniform(-0.15, 0.15);
    design.prototypes[0].push_back(0.5 + half_distance);
    design.prototypes[1].push_back(0.5 - half_distance);
  }
  for (std::size_t item = 0; item < 100; ++item) {
    models::Stimulus features = design.prototypes[item % 2];
    for (double& value : features) value = std::clamp(value + 0.12 * random.normal(), 0.0, 1.0);
    design.memories[0].push_back({features, {item % 2 == 0 ? 1.0 : 0, item % 2 == 0 ? 0 : 1.0}});
  }
  const std::size_t points = shape.features == 2 ? 5 : 3;
  for (std::size_t cell = 0; cell < std::pow(points, shape.features); ++cell) {
    models::Stimulus& features = design.probes.emplace_back().features;
    for (std::size_t rest = cell; features.size() < shape.features; rest /= points)
      features.push_back(rest % points / (points - 1.0));
  }
  return design;
}

// Twenty answers to each test item.
void add_answers(const models::Predictions& predicted, models::RandomStream& random, models::Counts& counts) {
  for (std::size_t cell = 0; cell < predicted.log_probabilities.size(); cell += 2) {
    int first = 0;
    for (int answer = 0; answer < 20; ++answer)
      first += random.uniform() < std::exp(predicted.log_probabilities[cell]) ? 1 : 0;
    counts.insert(counts.end(), {1.0 * first, 20.0 - first});
  }
}

models::FitRequest simulated_request(const ContinuousCase& shape, models::StreamKey key) {
  models::RandomStream random(key);
  const models::Model model = models::find_model(shape.model);
  models::Design design = normal_design(shape, random);
  models::NamedValues values{{"c", random.log_uniform(2, 30)}, {"tau", random.log_uniform(0.1, 3)}, {"log_k", 0}};
  std::vector<double> weights(design.features());
  for (double& weight : weights) weight = random.exponential();
  for (std::size_t k = 0; k < weights.size(); ++k) values[models::weight_name(k)] = weights[k] / total(weights);
  models::FitRequest request{.designs = {design}};
  add_answers(models::predict(model, design, values), random, request.counts);
  if (!shape.joint) return request;

  design.task = models::Task::recognition;
  values["c"] = random.log_uniform(2, 30);
  values["log_k"] = total(models::predict(model, design, values).log_similarities) / design.probes.size();
  add_answers(models::predict(model, design, values), random, request.counts);
  request.designs.push_back(design);
  return request;
}

}  // namespace

void continuous(const ContinuousOptions& options) {
  constexpr std::size_t timed_shuffles = 250;
  Scoreboard board(options.verbose);
  ReferenceFits reference(options.reference.cache, options.reference.starts);
  fmt::print("| Features | Model | CPU time for a shuffle (ms) |\n|---|---|--:|\n");
  for (const ContinuousCase& shape : continuous_cases) {
    const models::Model model = models::find_model(shape.model);
    double seconds = 0;
    std::vector<std::function<void()>> comparisons;
    for (std::size_t number = 0; number < options.participants; ++number) {
      const models::StreamKey key = models::StreamKey(options.seed).with(shape.name()).with(number);
      const models::FitRequest request = simulated_request(shape, key);
      const auto search = std::make_shared<models::Search>(models::problem_for(model, request), request.counts);
      const auto shuffled = [=](std::size_t count) {
        return shuffles_of(request.designs[0], request.counts, key, count);
      };
      std::ignore = search->fit(request.counts);  // builds the library, whose cost 10,000 shuffles would share
      seconds += measure([&] { std::ignore = search->fit(shuffled(timed_shuffles)); }).cpu;
      comparisons.emplace_back([&, number, request, search, shuffled] {
        board.compare({shape.name() + " | observed", std::to_string(number), request.designs, shape.model, *search},
                      request.counts, reference);
        board.compare({shape.name() + " | shuffled", std::to_string(number), request.designs, shape.model, *search},
                      shuffled(options.shuffles), reference);
      });
    }
    fmt::print("| {} | {:.2f} |\n", shape.name(), 1e3 * seconds / options.participants / timed_shuffles);
    std::fflush(stdout);
    models::Workers(0).for_each(comparisons.size(), [&](std::size_t index) { comparisons[index](); });
  }
  board.print(std::array<std::string_view, 3>{"Features", "Model", "Data"});
}

}  // namespace kindred::benchmark
