#include <fmt/core.h>

#include "models/fit/search.hpp"
#include "tools/benchmark/baseline/reference.hpp"
#include "tools/benchmark/measure.hpp"
#include "tools/benchmark/samples.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {
namespace {

// CPU seconds are for one shuffle, summed over the participants.
struct TargetRecord {
  double ours = 0;
  double plain_start = 0;
  double random_start = 0;
  double megabytes = 0;
  Tally optima;
};

// CPU seconds for one start on one of these sets of responses.
double time_baseline(const TestTaken& test, std::string_view model, std::span<const double> sets, bool random_start) {
  Baseline baseline({&test.design, 1}, model);
  const std::size_t cells = test.counts.size();
  const std::size_t count = sets.size() / cells;
  const Cost cost = measure([&] {
    for (std::size_t set = 0; set < count; ++set)
      baseline.descend(sets.subspan(set * cells, cells), random_start ? set + 1 : 0);
  });
  return cost.cpu / count;
}

void check_optima(const TestTaken& test, std::string_view model, std::span<const double> sets, ReferenceFits& reference,
                  Tally& tally) {
  const std::size_t cells = test.counts.size();
  for (const models::Fit& fit : models::Search(problem_for(test, model), test.counts).fit(sets)) {
    tally.add(fit.loss, reference.best({&test.design, 1}, model, sets.first(cells)).loss);
    sets = sets.subspan(cells);
  }
}

// The baseline runs straight after the product, so that a busy machine slows both alike.
void run_participant(const Participant& participant, const SpeedOptions& options, ReferenceFits& reference,
                     TargetRecord& record) {
  const Cost cost = measure_analysis({participant}, options.shuffles, 1, without_verdicts);
  record.ours += cost.cpu / options.shuffles;
  record.megabytes = std::max(record.megabytes, cost.megabytes);
  for (const TestTaken& test : tests_of(participant)) {
    const models::Counts timed = shuffles_of(test, participant.id, options.baseline_shuffles);
    const models::Counts checked = shuffles_of(test, participant.id, options.checked_shuffles);
    const std::vector<std::string> model_names = AnalysisSettings{}.models;
    for (const std::string& model : model_names) {
      record.plain_start += time_baseline(test, model, timed, false);
      record.random_start += time_baseline(test, model, timed, true);
    }
    for (const std::string& model : model_names) check_optima(test, model, checked, reference, record.optima);
  }
}

}  // namespace

void speed(const SpeedOptions& options) {
  const std::vector<Participant> everyone = read_table(options.table);
  const std::size_t count = std::min(options.participants, everyone.size());
  const std::vector<std::string> targets = options.targets.empty() ? models::simd_targets() : options.targets;
  ReferenceFits reference(options.reference.cache, options.reference.starts);
  std::vector<TargetRecord> records(targets.size());
  for (std::size_t index = 0; index < count; ++index) {
    fmt::print(stderr, "Participant {} of {}\n", index + 1, count);
    for (std::size_t target = 0; target < targets.size(); ++target) {
      models::use_simd_target(targets[target]);
      run_participant(everyone[index * everyone.size() / count], options, reference, records[target]);
    }
  }

  fmt::print("CPU time for one shuffle, both models: {} participants, {} shuffles each\n\n", count, options.shuffles);
  fmt::print(
      "| Target | Kindred (us) | Baseline, plain start (us) | Ratio | Baseline, random start (us) | Ratio "
      "| Optima found | Peak memory (MB) |\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
  const double to_microseconds = 1e6 / count;
  for (std::size_t target = 0; target < targets.size(); ++target) {
    const auto& [ours, plain, random, megabytes, tally] = records[target];
    fmt::print("| {} | {:.1f} | {:.0f} | {:.1f} | {:.0f} | {:.1f} | {} of {} | {:.0f} |\n", targets[target],
               ours * to_microseconds, plain * to_microseconds, plain / ours, random * to_microseconds, random / ours,
               tally.found, tally.fits, megabytes);
  }
}

}  // namespace kindred::benchmark
