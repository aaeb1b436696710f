#include <fmt/format.h>

#include <cmath>

#include "models/core/workers.hpp"
#include "models/fit/search.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/files.hpp"
#include "tools/benchmark/reference.hpp"
#include "tools/benchmark/samples.hpp"
#include "tools/benchmark/sections.hpp"

namespace kindred::benchmark {
namespace {

constexpr std::array<const char*, 3> checked_models{"prototype", "exemplar", "exemplar+gamma"};

Solution in_baseline_terms(const models::Problem& problem, const models::Fit& fit) {
  const models::Formula& formula = problem.blocks().front().formula;
  const std::vector<double> values = problem.parameters_at(fit.point, 0);
  Solution solution{.loss = fit.loss};
  for (std::size_t k = 0; k < formula.design.features(); ++k)
    solution.point.push_back(values[formula.find("c").value()] * values[formula.find(models::weight_name(k)).value()]);
  for (const char* name : {"gamma", "log_k"}) {
    if (const auto place = formula.find(name)) solution.point.push_back(values[*place]);
  }
  return solution;
}

// Gathers comparisons from several threads.
class Scoreboard {
 public:
  explicit Scoreboard(bool verbose) : verbose_(verbose) {}

  // Fits each of the `sets`. `best_known` is given one set's counts.
  void compare(std::string_view data, std::string_view participant, const TestTaken& test, std::string_view model,
               std::span<const double> sets, const std::function<Solution(std::span<const double>)>& best_known) {
    const models::Search search(problem_for(test, model), test.counts);
    const std::vector<models::Fit> fits = search.fit(sets);
    const std::string group = fmt::format("{} | {} | {}", data, name_of(test.role), model);
    Baseline formula(test.design, model);
    for (std::size_t set = 0; set < fits.size(); ++set) {
      const auto counts = sets.subspan(set * test.counts.size(), test.counts.size());
      const Solution ours = in_baseline_terms(search.problem(), fits[set]);
      const Solution best = best_known(counts);
      const double recomputed = formula.loss(counts, ours.point.data(), nullptr);

      const std::scoped_lock lock(mutex_);
      tallies_[group].add(ours.loss, best.loss);
      disagreement_ = std::max(disagreement_, std::abs(recomputed - ours.loss));
      if (verbose_ && ours.loss > best.loss + near_enough) {
        fmt::print("Missed by {:.3f} after {} starts: {} | {} | set {}\n", ours.loss - best.loss, fits[set].starts,
                   group, participant, set);
        print_solution("Kindred", ours);
        print_solution("Best", best);
      }
    }
  }

  void print() const {
    fmt::print("\n| Data | Phase | Model | Fits | Within {0} | Worst miss | Better by over {0} |\n", near_enough);
    fmt::print("|---|---|---|--:|--:|--:|--:|\n");
    for (const auto& [group, tally] : tallies_) {
      fmt::print("| {} | {} | {:.1f}% | {:.3f} | {:.1f}% |\n", group, tally.fits, tally.percent(tally.found),
                 tally.worst_miss, tally.percent(tally.better));
    }
    fmt::print("\nAt Kindred's solutions, the baseline's formula gives the same loss to within {:.1e}.\n",
               disagreement_);
  }

 private:
  static void print_solution(std::string_view whose, const Solution& solution) {
    fmt::print("  {:8}{:9.4f}  {:.3f}\n", whose, solution.loss, fmt::join(solution.point, " "));
  }

  bool verbose_;
  std::mutex mutex_;
  std::map<std::string, Tally> tallies_;
  double disagreement_ = 0;
};

void compare_with_listed(const std::filesystem::path& folder, Scoreboard& board) {
  const std::filesystem::path file = folder / "best_known.csv";
  if (!std::filesystem::exists(file)) {
    fmt::print("Skipped: there is no {}\n", file.string());
    return;
  }
  std::map<std::pair<std::string, std::string>, TestTaken> tests;  // by participant and phase
  for (const Participant& participant : read_table(folder / "trials.csv")) {
    for (const TestTaken& test : tests_of(participant)) tests[{participant.id, std::string(name_of(test.role))}] = test;
  }
  const std::string bytes = read_file(file);
  for (CsvReader row(file, bytes, {"participant", "phase", "model", "nll"}); row.next();) {
    const std::string participant = row.text(row.column("participant"));
    const auto found = tests.find({participant, row.text(row.column("phase"))});
    const std::optional<double> loss = row.number(row.column("nll"));
    if (found == tests.end() || !loss) row.fail("it needs an nll, and a participant and phase from trials.csv");
    board.compare(file.parent_path().filename().string(), participant, found->second, row.text(row.column("model")),
                  found->second.counts, [&](auto /*counts*/) { return Solution{.loss = *loss}; });
  }
}

void compare_with_baseline(const Participant& participant, std::size_t shuffles, ReferenceFits& reference,
                           Scoreboard& board) {
  for (const TestTaken& test : tests_of(participant)) {
    const models::Counts shuffled = shuffles_of(test, participant.id, shuffles);
    for (const char* model : checked_models) {
      const auto best = [&](std::span<const double> counts) { return reference.best(test.design, model, counts); };
      board.compare("fresh, observed", participant.id, test, model, test.counts, best);
      board.compare("fresh, shuffled", participant.id, test, model, shuffled, best);
    }
  }
}

}  // namespace

void optima(const OptimaOptions& options) {
  Scoreboard board(options.verbose);
  for (const std::filesystem::path& folder : options.known) compare_with_listed(folder, board);

  const Study study = study_of_2020();
  ReferenceFits reference(options.reference.cache, options.reference.starts);
  std::atomic<std::size_t> done = 0;
  models::Workers(0).for_each(options.participants, [&](std::size_t number) {
    // Seven training sets and three generators, so every 21 participants have each pairing once.
    const Cell& cell = study.cells[number % study.cells.size()];
    const Participant participant = simulate(study, cell, generators[number % generators.size()], options.seed, number);
    compare_with_baseline(participant, options.shuffles, reference, board);
    fmt::print(stderr, "Participant {} of {}\n", ++done, options.participants);
  });
  board.print();
}

}  // namespace kindred::benchmark
