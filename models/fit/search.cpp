#include "models/fit/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kindred::models {
namespace {

// Hands out one kind of family, best score first.
class Ranking {
 public:
  Ranking(std::span<float> scores, std::size_t first_family) : scores_(scores), first_family_(first_family) {}

  // The best family not yet taken, if its score is below the limit.
  std::optional<std::size_t> take(double limit) {
    const std::size_t best = lowest(scores_);
    if (!(scores_[best] < limit)) return std::nullopt;
    scores_[best] = std::numeric_limits<float>::infinity();
    ++taken_;
    return first_family_ + best;
  }
  [[nodiscard]] std::size_t taken() const { return taken_; }

 private:
  std::span<float> scores_;
  std::size_t first_family_;
  std::size_t taken_ = 0;
};

constexpr double same_optimum = 0.02;  // two descents that end closer than this have found one hill
constexpr double gain_by_luck = 8;     // over the null model, in log-likelihood
constexpr double most_signal = 20;
constexpr std::size_t most_finalists = 12;
constexpr double finalist_reach = 1;  // how far behind the best an unfinished descent may still overtake it
constexpr double same_finalist = 0.003;

// The search for one set of responses, and the rule for how long it goes on. Effort grows with two things: how many
// descents have ended away from the best, and how far the best beats the null model, since a near-perfect fit has the
// narrowest optima. Its numbers were chosen on simulated and shuffled responses.
class StartPolicy {
 public:
  StartPolicy(const Problem& problem, const StartLibrary& library, std::span<const double> counts,
              std::span<float> scores, std::span<const std::uint8_t> members, Effort effort)
      : quick_(effort == Effort::quick),
        problem_(problem),
        library_(library),
        members_(members),
        graded_(scores.first(library.graded_families()), 0),
        gated_(scores.subspan(library.graded_families()), library.graded_families()) {
    for (const Block& block : problem.blocks()) {
      const auto own = block.counts_in(counts);
      const Design& design = block.formula.design;
      null_nll_ += response_rate_loss(own, design.responses());
      if (problem.loss() == Loss::nll) continue;
      null_ssd_ += proportion_variation(own, design.responses());
      trials_each_ = std::accumulate(own.begin(), own.end(), 0.0) / design.probes.size();
    }
  }

  // Appends the starts of the next round; none once the search is over.
  void add_starts(std::vector<double>& points) {
    constexpr double any_score = std::numeric_limits<double>::infinity();
    if (losses_.empty()) return take(graded_, 1, any_score, points);

    if (library_.is_grid()) return take(graded_, quick_ ? 4 : 8, any_score, points);
    const double effort = problem_.has(Kind::scale) ? 4 : 1;
    // Near even odds, a squared deviation costs about twice its item's trials in log-likelihood.
    const double gain = problem_.loss() == Loss::nll
                            ? null_nll_ - best_.loss
                            : 2 * trials_each_ * (null_ssd_ - best_.loss / problem_.loss_scale());
    const double signal = std::clamp(gain - gain_by_luck, 0.0, most_signal);
    const double rivals = std::ranges::count_if(losses_, [&](double loss) { return loss > best_.loss + same_optimum; });
    if (quick_) {
      take(graded_, effort * (rivals > 0 ? 3 : 2), any_score, points);
      return take(gated_, effort * (rivals > 0 ? 8 : 2), null_nll_ + 4 * effort, points);
    }
    const std::size_t before = points.size();
    take(graded_, effort * std::min(5.0, 1 + rivals / 2) + 2 * signal, any_score, points);
    take(gated_, effort * std::min(44.0, 3 + 2 * rivals) + 6 * signal, null_nll_ + 4 * effort, points);
    if (points.size() > before) return;

    const double hops = std::min({6 * rivals, 16 * (effort - 1) + 10 * signal, hops_ + 8.0});
    while (hops_ + 1 <= hops) add_hop(problem_, best_.point, Hop::far, hops_++, points);
  }

  void record(const Attempt& attempt) {
    const std::span<const double> point(attempt.point, problem_.coordinates().size());
    losses_.push_back(attempt.loss);
    if (losses_.size() == 1 || attempt.loss < best_.loss) {
      best_.point.assign(point.begin(), point.end());
      best_.loss = attempt.loss;
    }
    if (attempt.stop == Attempt::Stop::out_of_steps || problem_.sensitivity_at(point) > 0.9 * rough_sensitivity_limit) {
      unfinished_.push_back({{point.begin(), point.end()}, attempt.loss});
    }
  }

  // The best fit, and a few that could overtake it with more steps or a larger sensitivity.
  std::vector<Fit> finalists() && {
    best_.starts = losses_.size();
    std::vector<Fit> chosen{best_};
    std::ranges::stable_sort(unfinished_, {}, &Fit::loss);
    for (Fit& fit : unfinished_) {
      if (chosen.size() == (quick_ || library_.is_grid() ? 1 : most_finalists) ||
          fit.loss > best_.loss + finalist_reach)
        break;
      if (fit.loss > chosen.back().loss + same_finalist) chosen.push_back(std::move(fit));
    }
    return chosen;
  }

  [[nodiscard]] double best_loss() const { return best_.loss; }

 private:
  // Rounds at most double in size, so that later starts have a good rival to be dropped against.
  void take(Ranking& ranking, double wanted_in_all, double score_limit, std::vector<double>& points) {
    for (const double wanted = std::min(wanted_in_all, 2.0 * ranking.taken() + 2); ranking.taken() + 1 <= wanted;) {
      const auto family = ranking.take(score_limit);
      if (!family) return;
      const auto start = library_.point(*family, members_[*family]);
      points.insert(points.end(), start.begin(), start.end());
    }
  }

  bool quick_;
  const Problem& problem_;
  const StartLibrary& library_;
  std::span<const std::uint8_t> members_;
  Ranking graded_;
  Ranking gated_;
  std::size_t hops_ = 0;
  double null_nll_ = 0;
  double null_ssd_ = 0;
  double trials_each_ = 0;
  std::vector<double> losses_;
  std::vector<Fit> unfinished_;
  Fit best_{.loss = std::numeric_limits<double>::infinity()};
};

using Finalists = std::vector<std::vector<Fit>>;  // for each set of responses

Finalists explore(const Problem& problem, const StartLibrary& library, std::span<const double> counts, Effort effort) {
  const std::size_t cells = problem.count_size();
  const std::size_t size = problem.coordinates().size();
  const std::size_t families = library.families();
  auto [scores, members] = library.score(counts);
  std::vector<StartPolicy> policies;
  std::vector<std::size_t> open;
  for (std::size_t set = 0; set * cells < counts.size(); ++set) {
    policies.emplace_back(problem, library, counts.subspan(set * cells, cells),
                          std::span(scores).subspan(set * families, families),
                          std::span(members).subspan(set * families, families), effort);
    open.push_back(set);
  }

  const auto kernel = make_kernel(problem, Precision::rough);
  // Valleys curve, and so promise too little, wherever coordinates multiply each other.
  const bool curved = problem.has(Kind::scale) || problem.has(Kind::sensitivity) || problem.has(Kind::rate);
  const DescentOptions options{.tolerance = 2e-3, .damping = 1, .max_steps = 60, .patience = curved ? 20.0 : 4.0};
  while (!open.empty()) {
    std::vector<double> points;
    std::vector<std::size_t> owners;
    for (const std::size_t set : open) {
      policies[set].add_starts(points);
      owners.resize(points.size() / size, set);
    }
    std::vector<Attempt> attempts;
    attempts.reserve(owners.size());
    for (const std::size_t set : owners) {
      attempts.push_back({&counts[set * cells], &points[attempts.size() * size], policies[set].best_loss()});
    }
    kernel->descend(attempts, options);
    for (std::size_t index = 0; index < attempts.size(); ++index) policies[owners[index]].record(attempts[index]);
    open.assign(owners.begin(), std::unique(owners.begin(), owners.end()));
  }

  Finalists finalists;
  finalists.reserve(policies.size());
  for (StartPolicy& policy : policies) finalists.push_back(std::move(policy).finalists());
  return finalists;
}

// Descends from every finalist, and keeps only each set's best few.
void narrow(Kernel& kernel, std::span<const double> counts, Finalists& finalists, std::size_t keep,
            const DescentOptions& options) {
  std::vector<Attempt> attempts;
  std::vector<Fit*> fits;
  for (std::size_t set = 0; set < finalists.size(); ++set) {
    if (keep > 1 && finalists[set].size() <= keep) continue;  // there is no choice to make yet
    for (Fit& fit : finalists[set]) {
      attempts.push_back({&counts[set * (counts.size() / finalists.size())], fit.point.data()});
      fits.push_back(&fit);
      fit.starts = finalists[set].front().starts;
    }
  }
  kernel.descend(attempts, options);
  for (std::size_t index = 0; index < fits.size(); ++index) fits[index]->loss = attempts[index].loss;
  for (std::vector<Fit>& set : finalists) {
    if (set.size() <= keep) continue;
    std::ranges::stable_sort(set, {}, &Fit::loss);
    set.resize(keep);
  }
}

// A small scale puts optima beyond the rough limit, where it hid them, so a fit out there is tried against near hops.
void try_high_sensitivities(const Problem& problem, std::span<const double> counts, Finalists& finalists) {
  constexpr std::size_t rounds = 5;
  constexpr std::size_t hops = 8;
  std::unique_ptr<Kernel> kernel;
  for (std::size_t round = 0; round < rounds; ++round) {
    Finalists tried(finalists.size());
    for (std::size_t set = 0; set < finalists.size(); ++set) {
      const std::vector<Fit>& fits = finalists[set];
      const auto beyond = [&](const Fit& fit) { return problem.sensitivity_at(fit.point) > rough_sensitivity_limit; };
      if (fits.front().loss < fit_accuracy || std::ranges::none_of(fits, beyond)) continue;
      for (std::size_t hop = 0; hop < hops; ++hop) {
        add_hop(problem, fits[hop % 2 == 0 ? 0 : hop % fits.size()].point, Hop::near, round * hops + hop,
                tried[set].emplace_back().point);
      }
      if (!kernel) kernel = make_kernel(problem, Precision::rough);
    }
    if (!kernel) return;
    narrow(*kernel, counts, tried, 1, {.tolerance = 1e-3, .damping = 0.1, .max_steps = 30});
    for (std::size_t set = 0; set < finalists.size(); ++set) {
      if (tried[set].empty() || tried[set].front().loss > finalists[set].front().loss - 1e-3) continue;
      tried[set].front().starts = finalists[set].front().starts;
      finalists[set].insert(finalists[set].begin(), std::move(tried[set].front()));
    }
  }
}

void add_valley_ends(const Problem& problem, std::vector<Fit>& fits) {
  for (std::size_t index = 0, count = fits.size(); index < count; ++index) {
    auto ends = valley_ends(problem, fits[index].point);
    if (index > 0 && !ends.empty()) ends.pop_back();
    for (std::vector<double>& end : ends) fits.push_back({std::move(end)});
  }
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
    : problem_(std::move(problem)), rough_(rough_form(problem_)), counts_(counts.begin(), counts.end()) {}

Predictions Search::predict(std::span<const double> points, std::size_t count) const {
  return make_kernel(problem_, Precision::exact)->predict(points, count);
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
    std::call_once(built_, [this] { library_ = std::make_unique<StartLibrary>(rough_, counts_); });
  const std::size_t cells = problem_.count_size();
  Finalists finalists;
  if (library_) {
    finalists = explore(rough_, *library_, counts, effort);
  } else {
    finalists.assign(counts.size() / cells, {{.point = std::vector<double>(rough_.coordinates().size()), .starts = 1}});
    narrow(*make_kernel(rough_, Precision::rough), counts, finalists, 1,
           {.tolerance = 1e-3, .damping = 0.01, .max_steps = 60});
  }
  const auto kernel = make_kernel(problem_, Precision::exact);
  // A grid has covered the valleys and the highest sensitivities already.
  const bool mapped = library_ && library_->is_grid();
  for (std::size_t set = 0; !mapped && set < finalists.size(); ++set) add_valley_ends(problem_, finalists[set]);
  narrow(*kernel, counts, finalists, 3, {.tolerance = 1e-4, .damping = 1e-2, .max_steps = 40});
  if (problem_.has(Kind::scale) && effort == Effort::full && !mapped)
    try_high_sensitivities(problem_, counts, finalists);
  for (std::vector<Fit>& fits : finalists) {
    for (Fit& fit : fits) bring_within_bounds(problem_, fit.point);
  }
  narrow(*kernel, counts, finalists, 1,
         effort == Effort::full ? DescentOptions{.tolerance = fit_accuracy / 100, .damping = 1e-3, .max_steps = 300}
                                : DescentOptions{.tolerance = fit_accuracy, .damping = 1e-3, .max_steps = 20});

  std::vector<Fit> fits;
  fits.reserve(finalists.size());
  for (std::vector<Fit>& winner : finalists) {
    const auto own_counts = counts.subspan(fits.size() * cells, cells);
    Fit& fit = fits.emplace_back(std::move(winner.front()));
    fit.block_losses =
        problem_.blocks().size() == 1 ? std::vector{fit.loss} : kernel->evaluate(fit.point, own_counts).block_losses;
    fit.loss /= problem_.loss_scale();
    for (double& loss : fit.block_losses) loss /= problem_.loss_scale();
  }
  return fits;
}

}  // namespace kindred::models
