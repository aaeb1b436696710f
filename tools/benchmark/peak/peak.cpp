#include <fmt/core.h>

#include <cmath>

#include "models/fit/kernel.hpp"
#include "tools/benchmark/measure.hpp"
#include "tools/benchmark/peak/multiply_add.hpp"
#include "tools/benchmark/samples.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {
namespace {

using models::Precision;

// The floating-point additions, multiplications and divisions in the kernels' functions.
struct FunctionCosts {
  double exp;
  double log;
  double log_of_one_plus;
};
FunctionCosts function_costs(Precision precision) {
  return precision == Precision::rough ? FunctionCosts{15, 20, 15} : FunctionCosts{35, 26, 27};
}

// TableSimilarity's contrast: its two tables, then each probe's pairs, logs and slopes.
double table_operations(const models::Design& design, const models::step::ReferenceRows& rows, FunctionCosts costs) {
  const double n = design.features();
  const double references = rows[0].size() + rows[1].size();
  const double tables = n * (costs.exp + 2) + 2 * (std::exp2(std::floor(n / 2)) + std::exp2(std::ceil(n / 2)) - 2);
  double each_probe = 3 * references + 2 * (costs.log + 1) + 1 + n;
  for (std::size_t k = 0; k < design.features(); ++k) {
    double typical = 0;
    for (const models::step::Reference& reference : rows[0]) typical += reference.features[k];
    for (const models::step::Reference& reference : rows[1]) typical += 1 - reference.features[k];
    each_probe += std::min(typical, references - typical);
  }
  return tables + each_probe * design.probes.size();
}

// What one lane needs for one step of a two-category model on binary features, following models/fit/simd. A
// multiply-add counts as two. Comparisons, padding, idle lanes and a second factorisation count as nothing.
double operations_per_step(const models::Formula& formula, Precision precision) {
  const FunctionCosts costs = function_costs(precision);
  const auto& rows = std::get<models::step::SummedSimilarity>(formula.steps.front()).by_memory.front();
  const double n = formula.design.features();
  const double probes = formula.design.probes.size();
  const double log_odds = formula.compares_prototypes ? probes * 2 * n : table_operations(formula.design, rows, costs);
  const double likelihood = probes * (costs.exp + costs.log_of_one_plus + 11);
  const double gradient = probes * 2 * n;
  const double curvature = probes * (n + n * (n + 1));
  const double step = n * n * n / 3 + 3 * n * n;
  return log_odds + likelihood + gradient + curvature + step;
}

// Returns the number of steps taken.
double descend_sets(models::Kernel& kernel, const models::Problem& problem, std::span<const double> sets) {
  static constexpr models::DescentOptions options{.tolerance = 1e-3, .damping = 1, .max_steps = 60};
  const std::size_t count = sets.size() / problem.count_size();
  std::vector<std::vector<double>> points(count, std::vector<double>(problem.coordinates().size(), 0.1));
  std::vector<models::Attempt> attempts;
  attempts.reserve(count);
  for (std::vector<double>& point : points)
    attempts.push_back({&sets[attempts.size() * problem.count_size()], point.data(), &options});
  models::descend(kernel, attempts);
  double steps = 0;
  for (const models::Attempt& attempt : attempts) steps += attempt.steps;
  return steps;
}

void compare_with_peak(const TestTaken& test, std::string_view model, Precision precision, const PeakOptions& options) {
  constexpr std::size_t turns = 5'000'000;
  const bool rough = precision == Precision::rough;
  const models::Problem whole = problem_for(test, model);
  const models::Problem problem = rough ? whole.limited_to(models::rough_sensitivity_limit) : whole;
  const auto kernel = models::make_kernel(problem, precision);
  const models::Counts sets = shuffles_of(test, "peak", options.descents);

  // Each keeps its fastest round, which is the one least disturbed.
  double steps_per_second = 0;
  double peak_rate = 0;
  for (std::size_t round = 0; round < options.rounds; ++round) {
    double work = 0;
    const Cost descents = measure([&] { work = descend_sets(*kernel, problem, sets); });
    steps_per_second = std::max(steps_per_second, work / descents.cpu);
    const Cost loop = measure([&] { work = multiply_add_loop(precision, turns); });
    peak_rate = std::max(peak_rate, work / loop.cpu);
  }
  const double operations = operations_per_step(problem.blocks().front().formula, precision);
  const double rate = operations * steps_per_second;
  fmt::print("| {} | {} | {:.0f} | {:.0f} | {:.1f} | {:.1f} | {:.0f}% |\n", model, rough ? "single" : "double",
             operations, 1e9 / steps_per_second, rate / 1e9, peak_rate / 1e9, 100 * rate / peak_rate);
}

}  // namespace

void peak(const PeakOptions& options) {
  const TestTaken test = tests_of(full_participant("prototype")).back();
  fmt::print("{} on one core: {} of {} items, {} training items, {} features\n\n", models::simd_target(), test.title(),
             test.design.probes.size(), test.design.memories.front().size(), test.design.features());
  fmt::print("| Model | Precision | Operations a step | Step (ns) | GFLOP/s | Peak GFLOP/s | Share of peak |\n");
  fmt::print("|---|---|--:|--:|--:|--:|--:|\n");
  for (const char* model : {"prototype", "exemplar"}) {
    for (const Precision precision : {Precision::rough, Precision::exact})
      compare_with_peak(test, model, precision, options);
  }
}

}  // namespace kindred::benchmark
