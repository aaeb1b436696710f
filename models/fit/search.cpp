#include "models/fit/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "models/fit/exploration.hpp"

namespace kindred::models {
namespace {

Attempt attempt_from(Finalist& finalist, const Problem& problem, std::span<const double> counts,
                     const DescentOptions& options) {
  return {&counts[finalist.set * problem.count_size()], finalist.fit.point.data(), &options};
}

// Descends from each finalist that is not settled.
void improve(Kernel& kernel, const Problem& problem, std::span<const double> counts, std::span<Finalist> finalists,
             const DescentOptions& options) {
  std::vector<Attempt> attempts;
  for (std::size_t index = 0; index < finalists.size(); ++index) {
    if (finalists[index].settled) continue;
    attempts.push_back(attempt_from(finalists[index], problem, counts, options));
    attempts.back().owner = index;
  }
  descend(kernel, attempts);
  for (const Attempt& attempt : attempts) finalists[attempt.owner].fit.loss = attempt.loss;
}

// Leaves one for each set.
void keep_winners(std::vector<Finalist>& finalists) {
  std::size_t next = 0;
  for (Finalist& finalist : finalists) {
    Finalist& winner = finalists[finalist.set];
    const bool first = finalist.set == next;
    if (&finalist != &winner && (first || finalist.fit.loss < winner.fit.loss)) winner = std::move(finalist);
    next += first ? 1 : 0;
  }
  finalists.resize(next);
}

// Works out the losses exactly. Where that shows single precision to have been too coarse, a fit is not settled.
void weigh(Kernel& kernel, const Problem& problem, std::span<const double> counts,
           std::span<Finalist* const> finalists) {
  static constexpr DescentOptions none;
  std::vector<Attempt> attempts;
  attempts.reserve(finalists.size());
  for (Finalist* finalist : finalists) attempts.push_back(attempt_from(*finalist, problem, counts, none));
  const std::vector<double> losses = kernel.weigh(attempts);
  const std::size_t blocks = problem.blocks().size();
  for (std::size_t index = 0; index < finalists.size(); ++index) {
    auto& [set, fit, settled] = *finalists[index];
    settled = settled && std::abs(attempts[index].loss - fit.loss) < fit_accuracy / 2;
    fit.loss = attempts[index].loss;
    fit.block_losses.assign(&losses[index * blocks], &losses[index * blocks] + blocks);
  }
}

std::vector<Finalist*> those(std::span<Finalist> finalists, bool settled) {
  std::vector<Finalist*> chosen;
  for (Finalist& finalist : finalists) {
    if (finalist.settled == settled) chosen.push_back(&finalist);
  }
  return chosen;
}

// Single precision rounds the bounds, so a point that it left on one can lie just beyond it.
void bring_within_bounds(const Problem& problem, std::span<double> point) {
  for (std::size_t i = 0; i < point.size(); ++i) {
    point[i] = std::clamp(point[i], problem.coordinates()[i].low, problem.coordinates()[i].high);
  }
  const auto attention = point.first(problem.attention_size());
  const double sum = std::accumulate(attention.begin(), attention.end(), 0.0);
  if (const double budget = problem.attention_budget().value_or(sum); sum > budget) {
    for (double& product : attention) product *= budget / sum;
  }
}

}  // namespace

Search::Search(Problem problem, std::span<const double> counts)
    : problem_(std::move(problem)),
      recipe_(recipe_for(problem_)),
      rough_(problem_.has_binary_features() ? problem_.limited_to(recipe_.sensitivity_limit) : problem_),
      counts_(counts.begin(), counts.end()) {}

Predictions Search::predict(std::span<const double> points, std::size_t count) const {
  return {make_kernel(problem_, Precision::exact)->log_probabilities(points, count)};
}

Estimates Search::estimates(std::span<const double> point, std::size_t design) const {
  const Block& block = problem_.blocks()[design];
  Estimates found{block.formula.parameters, problem_.parameters_at(point, design), block.free_parameters};
  const std::vector<double> standard = problem_.standard_parameters_at(point, design);
  for (std::size_t index = 0; index < standard.size(); ++index) {
    const Kind kind = found.parameters[index].kind;
    std::optional<double> bound;  // none for a fixed parameter
    if (const auto place = block.parameters[index].scale) bound = problem_.coordinates()[*place].high;
    if (kind == Kind::sensitivity && !bound) bound = problem_.attention_budget();
    // A probability of 0 or 1, or a sensitivity of 0, is an estimate like any other. These bounds are arbitrary.
    const bool unlimited = kind == Kind::sensitivity || kind == Kind::scale || kind == Kind::offset;
    if (unlimited && bound && std::abs(standard[index]) >= 0.999 * *bound)
      found.at_bound.insert(found.parameters[index].name);
  }
  return found;
}

void Search::add_point(std::span<const double> values, std::vector<double>& points) const {
  const Block& block = problem_.blocks().front();
  const std::size_t first = points.size();
  points.resize(first + problem_.coordinates().size());
  const double c = problem_.attention_budget() ? values[block.formula.inputs.front().scale.value()] : 1;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const Term& term = block.parameters[index];
    if (const auto place = term.share ? term.share : term.scale)
      points[first + *place] = values[index] * (*place < problem_.attention_size() ? c : 1);
  }
}

std::vector<Fit> Search::fit(std::span<const double> counts, Effort effort) const {
  if (!problem_.is_convex() && !problem_.coordinates().empty())
    std::call_once(built_, [this] { library_ = std::make_unique<StartLibrary>(rough_, recipe_, counts_); });
  std::vector<Finalist> finalists =
      library_ ? explore(rough_, recipe_, *library_, counts, effort) : descend_once(rough_, recipe_, counts);
  const auto kernel = make_kernel(problem_, Precision::exact);
  for (Finalist& finalist : finalists) bring_within_bounds(problem_, finalist.fit.point);
  weigh(*kernel, problem_, counts, those(finalists, true));
  improve(*kernel, problem_, counts, finalists,
          effort == Effort::full
              ? DescentOptions{.tolerance = fit_accuracy / 100, .damping = 1e-3, .max_steps = 300, .memory = 0.8}
              : DescentOptions{.tolerance = fit_accuracy, .damping = 1e-3, .max_steps = 20, .memory = 0.8});
  keep_winners(finalists);
  weigh(*kernel, problem_, counts, those(finalists, false));

  std::vector<Fit> fits;
  fits.reserve(finalists.size());
  for (Finalist& winner : finalists) {
    Fit& fit = fits.emplace_back(std::move(winner.fit));
    fit.loss /= problem_.loss_scale();
    for (double& loss : fit.block_losses) loss /= problem_.loss_scale();
  }
  return fits;
}

}  // namespace kindred::models
