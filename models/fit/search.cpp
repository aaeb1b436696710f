#include "models/fit/search.hpp"

#include <algorithm>
#include <cmath>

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

// The search for one set of responses, and the rule for how long it goes on.
class Quest {
 public:
  Quest(const Problem& problem, std::span<const double> counts, Ranking graded, Ranking gated)
      : graded_(graded),
        gated_(gated),
        effort_(std::ranges::count(problem.coordinates(), Parameter::Kind::scale, &Coordinate::kind) > 0 ? 4.0 : 1) {
    for (const Block& block : problem.blocks()) {
      null_loss_ += response_rate_loss(block.counts_in(counts), block.formula.design.responses());
    }
  }

  // The families to start from in the next round; none once the search is over.
  std::vector<std::size_t> next_round() {
    constexpr double any_score = std::numeric_limits<double>::infinity();
    std::vector<std::size_t> families;
    const auto take = [&](Ranking& ranking, double wanted, double limit) {
      wanted = std::min(wanted, 2.0 * ranking.taken() + 2);
      while (ranking.taken() + 1 <= wanted) {
        const auto family = ranking.take(limit);
        if (!family) break;
        families.push_back(*family);
      }
    };
    if (losses_.empty()) {
      take(graded_, 1, any_score);
      return families;
    }
    const double gain = null_loss_ - best_.loss;
    const double signal = std::max(0.0, gain - 8.0);
    const double dissent = std::ranges::count_if(losses_, [&](double loss) { return loss > best_.loss + 0.02; });
    take(graded_, effort_ * std::min(12.0, 1 + 0.5 * dissent + 3.0 * signal), any_score);
    take(gated_, effort_ * std::min(40.0, 3.0 + 2.0 * dissent + 5.0 * signal), best_.loss + effort_ * 4.0 + 1.0 * gain);
    return families;
  }

  void record(const Attempt& attempt, std::size_t size) {
    losses_.push_back(attempt.loss);
    if (losses_.size() == 1 || attempt.loss < best_.loss) best_ = {{attempt.point, attempt.point + size}, attempt.loss};
    best_.starts = losses_.size();
  }

  [[nodiscard]] const Fit& best() const { return best_; }

 private:
  Ranking graded_;
  Ranking gated_;
  double effort_;
  double null_loss_ = 0;
  std::vector<double> losses_;
  Fit best_{.loss = std::numeric_limits<double>::infinity()};
};

std::vector<Fit> explore(const Problem& problem, const StartLibrary& library, std::span<const double> counts) {
  const std::size_t cells = problem.count_size();
  const std::size_t size = problem.coordinates().size();
  const std::size_t sets = counts.size() / cells;
  const std::size_t families = library.costs().families;
  const std::size_t graded = library.graded_families();
  std::vector<float> scores(sets * families);
  std::vector<float> members(sets * families);
  score_families(library.costs(), counts, scores, members);

  std::vector<Quest> quests;
  std::vector<std::size_t> open;
  for (std::size_t set = 0; set < sets; ++set) {
    const auto own = std::span(scores).subspan(set * families, families);
    quests.emplace_back(problem, counts.subspan(set * cells, cells), Ranking(own.first(graded), 0),
                        Ranking(own.subspan(graded), graded));
    open.push_back(set);
  }

  const auto kernel = make_kernel(problem, Precision::rough);
  while (!open.empty()) {
    std::vector<std::size_t> owners;
    std::vector<double> points;
    for (const std::size_t set : open) {
      for (const std::size_t family : quests[set].next_round()) {
        const auto start = library.point(family, static_cast<std::size_t>(members[set * families + family]));
        points.insert(points.end(), start.begin(), start.end());
        owners.push_back(set);
      }
    }
    std::vector<Attempt> attempts;
    for (const std::size_t set : owners) {
      attempts.push_back({&counts[set * cells], &points[attempts.size() * size], quests[set].best().loss});
    }
    kernel->descend(attempts, {.tolerance = 0.002, .damping = 1.0, .max_steps = 60});
    for (std::size_t index = 0; index < attempts.size(); ++index) quests[owners[index]].record(attempts[index], size);
    owners.erase(std::unique(owners.begin(), owners.end()), owners.end());
    open = std::move(owners);
  }

  std::vector<Fit> fits;
  for (const Quest& quest : quests) fits.push_back(quest.best());
  return fits;
}

void descend_each(Kernel& kernel, std::span<const double> counts, std::span<Fit> fits, const DescentOptions& options) {
  std::vector<Attempt> attempts;
  for (Fit& fit : fits)
    attempts.push_back({&counts[attempts.size() * (counts.size() / fits.size())], fit.point.data()});
  kernel.descend(attempts, options);
  for (std::size_t set = 0; set < fits.size(); ++set) {
    fits[set].loss = attempts[set].loss;
    fits[set].stop = attempts[set].stop;
  }
}

}  // namespace

Search::Search(Problem problem, std::span<const double> counts)
    : problem_(std::move(problem)), rough_(problem_.limited_to(rough_sensitivity_limit)) {
  if (!problem_.is_convex() && !problem_.coordinates().empty())
    library_ = std::make_unique<StartLibrary>(rough_, counts);
}

std::vector<Fit> Search::fit(std::span<const double> counts) const {
  const std::size_t cells = problem_.count_size();
  std::vector<Fit> fits;
  if (library_) {
    fits = explore(rough_, *library_, counts);
  } else {
    fits.assign(counts.size() / cells, {.point = plain_start(rough_), .starts = 1});
    descend_each(*make_kernel(rough_, Precision::rough), counts, fits,
                 {.tolerance = 0.001, .damping = 0.1, .max_steps = 60});
  }

  const auto kernel = make_kernel(problem_, Precision::exact);
  descend_each(*kernel, counts, fits, {.tolerance = fit_accuracy / 100, .damping = 0.01, .max_steps = 500});
  for (std::size_t set = 0; set < fits.size(); ++set) {
    Fit& fit = fits[set];
    fit.block_losses = problem_.blocks().size() == 1
                           ? std::vector{fit.loss}
                           : kernel->evaluate(fit.point, counts.subspan(set * cells, cells)).block_losses;
  }
  return fits;
}

}  // namespace kindred::models
