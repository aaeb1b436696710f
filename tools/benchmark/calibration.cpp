#include <fmt/core.h>

#include "models/fit/apply.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/analysis/choices/choice_analysis.hpp"
#include "tools/benchmark/samples.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {
namespace {

struct Claim {
  std::optional<double> reliability;
  bool right = false;
};

Claim claim_about(const Participant& design, const char* generator, models::StreamKey key,
                  const AnalysisContext& context) {
  Participant person = design;
  person.id = std::to_string(key.value());
  settle_prototypes(person, context.settings);
  TestTaken test = tests_taken(person).back();
  models::RandomStream random(key);
  const models::Formula formula = models::find_model(generator).formula(test.design);
  const auto predicted =
      models::predict(models::find_model(generator), test.design, models::draw_parameters(formula, random))
          .log_probabilities;
  models::draw_responses(predicted, models::Counts(test.counts), test.responses.size(), random, test.counts);
  const PhaseResult result = analyze_test(person, test, {}, context);
  return {result.checks->reliability, result.strategy == generator};
}

void print_bin(std::span<const Claim> claims, double low, double high) {
  double people = 0;
  double claimed = 0;
  double right = 0;
  for (const Claim& claim : claims) {
    if (!claim.reliability || *claim.reliability < low || *claim.reliability >= high) continue;
    ++people;
    claimed += *claim.reliability;
    right += claim.right ? 1 : 0;
  }
  fmt::print("| {} to {} | {} | {:.3f} | {:.3f} |\n", low, high, people, claimed / people, right / people);
}

}  // namespace

void calibration(const CalibrationOptions& options) {
  const std::vector<Participant> designs = read_table(options.table);
  const AnalysisSettings settings{.permutations = 200};
  models::Workers workers(0);
  const AnalysisContext context{settings, workers, [](double /*share*/) {}, true};
  std::vector<Claim> claims(options.participants);
  workers.for_each(claims.size(), [&](std::size_t person) {
    const auto key = models::StreamKey(options.seed).with("calibration").with(person);
    claims[person] = claim_about(designs[person / 2 % designs.size()], generators[person % 2], key, context);
  });
  fmt::print("| Reliability | People | Mean claimed | Share right |\n|---|--:|--:|--:|\n");
  for (const auto& [low, high] : {std::pair(0.0, 0.5), {0.5, 0.7}, {0.7, 0.9}, {0.9, 1.0}})
    print_bin(claims, low, high);
  fmt::print("\nThe curve in finer steps:\n");
  for (int tenth = 3; tenth < 10; ++tenth) print_bin(claims, tenth / 10.0, (tenth + 1) / 10.0);
}

}  // namespace kindred::benchmark
