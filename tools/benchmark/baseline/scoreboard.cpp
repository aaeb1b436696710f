#include "tools/benchmark/baseline/scoreboard.hpp"

#include <fmt/format.h>

#include <cmath>

namespace kindred::benchmark {
namespace {

Solution in_baseline_terms(const models::Problem& problem, const models::Fit& fit) {
  const bool joint = problem.blocks().size() > 1;
  Solution solution{.loss = fit.loss};
  for (std::size_t block = 0; block < problem.blocks().size(); ++block) {
    const models::Formula& formula = problem.blocks()[block].formula;
    const std::vector<double> values = problem.parameters_at(fit.point, block);
    const double c = values[formula.find("c").value()];
    for (std::size_t k = 0; block == 0 && k < formula.design.features(); ++k)
      solution.point.push_back((joint ? 1 : c) * values[formula.find(models::weight_name(k)).value()]);
    if (joint) solution.point.push_back(std::log(c));
    for (const char* name : {"gamma", "tau", "log_k"}) {
      if (const auto place = formula.find(name)) solution.point.push_back(values[*place]);
    }
  }
  return solution;
}

void print_solution(std::string_view whose, const Solution& solution) {
  fmt::print("  {:8}{:9.4f}  {:.3f}\n", whose, solution.loss, fmt::join(solution.point, " "));
}

}  // namespace

void Scoreboard::compare(const Case& fitted, std::span<const double> sets,
                         const std::function<Solution(std::span<const double>)>& best_known) {
  const models::Problem& problem = fitted.search.problem();
  const std::vector<models::Fit> fits = fitted.search.fit(sets);
  Baseline formula(fitted.designs, fitted.model);
  for (std::size_t set = 0; set < fits.size(); ++set) {
    const auto counts = sets.subspan(set * problem.count_size(), problem.count_size());
    const Solution ours = in_baseline_terms(problem, fits[set]);
    const Solution best = best_known(counts);
    const double recomputed = formula.loss(counts, ours.point.data(), nullptr);

    const std::scoped_lock lock(mutex_);
    tallies_[fitted.group].add(ours.loss, best.loss);
    disagreement_ = std::max(disagreement_, std::abs(recomputed - ours.loss));
    if (verbose_ && ours.loss > best.loss + near_enough) {
      fmt::print("Missed by {:.3f} after {} starts: {} | {} | set {}\n", ours.loss - best.loss, fits[set].starts,
                 fitted.group, fitted.who, set);
      print_solution("Kindred", ours);
      print_solution("Best", best);
    }
  }
}

void Scoreboard::compare(const Case& fitted, std::span<const double> sets, ReferenceFits& reference) {
  compare(fitted, sets,
          [&](std::span<const double> counts) { return reference.best(fitted.designs, fitted.model, counts); });
}

void Scoreboard::print(std::span<const std::string_view> headings) const {
  fmt::print("\n| {0} | Fits | Within {1} | Worst miss | Better by over {1} |\n|", fmt::join(headings, " | "),
             near_enough);
  for (std::size_t column = 0; column < headings.size(); ++column) fmt::print("---|");
  fmt::print("--:|--:|--:|--:|\n");
  for (const auto& [group, tally] : tallies_)
    fmt::print("| {} | {} | {} | {:.2f} | {} |\n", group, tally.fits, tally.found, tally.worst_miss, tally.better);
  fmt::print("\nAt Kindred's solutions, the baseline's formula gives the same loss to within {:.1e}.\n", disagreement_);
}

}  // namespace kindred::benchmark
