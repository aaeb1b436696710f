#include "models/fit/exploration.hpp"

#include <algorithm>
#include <cmath>
#include <memory_resource>
#include <numeric>
#include <utility>

#include "models/fit/hops.hpp"

namespace kindred::models {
namespace {

constexpr double any_score = std::numeric_limits<double>::infinity();
constexpr double same_optimum = 0.02;  // two descents that end closer than this have found one hill
constexpr double most_signal = 20;
constexpr std::size_t most_finalists = 12;
constexpr double finalist_reach = 1;  // how far behind the best an unfinished descent may still overtake it
constexpr double same_finalist = 0.003;
constexpr DescentOptions settling{.tolerance = fit_accuracy / 100, .damping = 1e-3, .max_steps = 40, .memory = 0};

// Whether more steps, or a sensitivity beyond the recipe's limit, could improve it.
bool is_unfinished(const Attempt& attempt, const Problem& problem, const Recipe& recipe) {
  return attempt.stop == Attempt::Stop::out_of_steps ||
         problem.sensitivity_at({attempt.point, problem.coordinates().size()}) > 0.9 * recipe.sensitivity_limit;
}

// What the searches of one batch of sets share.
struct Batch {
  const Problem& problem;
  const Recipe& recipe;
  StartLibrary::Scores scores;
  bool is_grid;
  Effort effort;
  DescentOptions from_start;
  DescentOptions from_hop;
  std::pmr::monotonic_buffer_resource memory;
  std::vector<std::size_t> families;  // those just taken
};

// The search for one set of responses, and the rule for how long it goes on. Effort grows with two things: how many
// descents have ended on other hills, and how far the best beats the null model, since a near-perfect fit has the
// narrowest optima.
class SetSearch {
 public:
  SetSearch(Batch& batch, std::size_t set, std::span<const double> counts)
      : batch_(batch),
        size_(batch.problem.coordinates().size()),
        set_(set),
        counts_(counts.data()),
        graded_(batch.scores.graded(set)),
        gated_(batch.scores.gated(set)),
        attempts_(&batch.memory) {
    attempts_.reserve(8);
    for (const Block& block : batch.problem.blocks()) {
      const auto own = block.counts_in(counts);
      const Design& design = block.formula.design;
      const double null_nll = response_rate_loss(own, design.responses());
      null_nll_ += null_nll;
      if (batch.problem.blocks().size() > 1) {
        alone_.push_back(batch.scores.alone(set, alone_.size()));
        least_block_gain_ = std::min(least_block_gain_, null_nll - alone_.back().best());
      }
      if (batch.problem.loss() == Loss::nll) continue;
      null_ssd_ += proportion_variation(own, design.responses());
      trials_each_ = std::accumulate(own.begin(), own.end(), 0.0) / design.probes.size();
    }
  }

  // Null while the rest of the round is running, and once the search is over.
  Attempt* next() {
    if (attempts_.empty()) take(graded_, 1, any_score);
    return handed_out_ < attempts_.size() ? &attempts_[handed_out_++] : nullptr;
  }

  void one_ended() {
    if (++ended_ == attempts_.size()) plan_round();
  }

  [[nodiscard]] bool is_over() const { return ended_ == attempts_.size(); }

  void add_finalists(std::vector<Finalist>& finalists) && {
    const std::size_t starts = attempts_.size() - (is_settling() ? 1 : 0);
    const auto unfinished = [&](const Attempt& one) { return is_unfinished(one, batch_.problem, batch_.recipe); };
    const auto add = [&](const Attempt& attempt) {
      finalists.push_back({set_,
                           {.point = {attempt.point, attempt.point + size_}, .loss = attempt.loss, .starts = starts},
                           attempt.options == &settling && !unfinished(attempt)});
    };
    const double best = attempts_[best_].loss;
    // Rounding can leave the settled point a little behind the one that it began from.
    add(is_settling() && attempts_.back().loss < best + fit_accuracy ? attempts_.back() : attempts_[best_]);
    if (batch_.effort == Effort::quick || batch_.is_grid) return;
    std::erase_if(attempts_, [&](const Attempt& one) { return one.loss > best + finalist_reach || !unfinished(one); });
    std::ranges::stable_sort(attempts_, {}, &Attempt::loss);
    std::size_t chosen = 1;
    for (const Attempt& attempt : attempts_) {
      if (attempt.loss > finalists.back().fit.loss + same_finalist && chosen++ < most_finalists) add(attempt);
    }
  }

 private:
  [[nodiscard]] bool is_settling() const { return !attempts_.empty() && attempts_.back().options == &settling; }

  // A round depends only on those before it, so the order in which lanes end its attempts cannot change a result.
  void plan_round() {
    for (; recorded_ < attempts_.size(); ++recorded_) {
      if (attempts_[recorded_].loss < attempts_[best_].loss) best_ = recorded_;
    }
    if (is_settling()) return;
    add_starts();
    if (is_over() && !batch_.is_grid) add_valley_ends();
    if (is_over()) add_hops();
    if (is_over() && batch_.recipe.settles) copy_best(settling);
  }

  void add_starts() {
    const Recipe& recipe = batch_.recipe;
    if (batch_.is_grid) return take(graded_, batch_.effort == Effort::quick ? 4 : 8, any_score);
    if (batch_.effort == Effort::full) weigh_evidence();
    take(graded_, wanted(recipe.graded), any_score);
    take(gated_, wanted(recipe.gated), null_nll_ + recipe.gated_reach);
    for (Ranking& ranking : alone_) take(ranking, wanted(recipe.alone), any_score);
  }

  // Tries the far ends of the level valleys that each new best fit lies in.
  void add_valley_ends() {
    const Problem& problem = batch_.problem;
    if (attempts_[best_].loss >= best_at_valley_ends_ - same_optimum) return;
    best_at_valley_ends_ = attempts_[best_].loss;
    if (problem.has(Kind::scale)) {
      for (const Kind largest : {Kind::sensitivity, Kind::scale})
        go_to_valley_end(problem, copy_best(batch_.from_hop), largest);
    }
    if (problem.blocks().size() == 1) return;
    for (const std::size_t gate : gates_at(problem, {attempts_[best_].point, size_}))
      widen_gate(problem, copy_best(batch_.from_hop), gate);
  }

  void add_hops() {
    constexpr double most_in_a_round = 8;
    if (other_hills_ == 0) return;
    for (const double hops = std::min(wanted(batch_.recipe.hops), hops_ + most_in_a_round); hops_ + 1 <= hops; ++hops_)
      hop(batch_.problem, copy_best(batch_.from_hop), hops_);
  }

  void weigh_evidence() {
    const Problem& problem = batch_.problem;
    const double best = attempts_[best_].loss;
    // Near even odds, a squared deviation costs about twice its item's trials in log-likelihood.
    const double gain =
        problem.loss() == Loss::nll ? null_nll_ - best : 2 * trials_each_ * (null_ssd_ - best / problem.loss_scale());
    signal_ = std::clamp(std::min(gain, least_block_gain_) - batch_.recipe.luck, 0.0, most_signal);
    other_hills_ = rivals_ = 0;
    for (const Attempt& attempt : attempts_) {
      if (attempt.loss <= best + same_optimum) continue;
      ++other_hills_;
      rivals_ += attempt.loss < best + batch_.recipe.rival_reach ? 1 : 0;
    }
  }

  [[nodiscard]] double wanted(const Recipe::Quota& quota) const {
    return std::min(quota.most, quota.least + quota.per_rival * rivals_) + quota.per_signal * signal_;
  }

  // Rounds at most double in size, so that later starts have a good rival to be dropped against.
  void take(Ranking& ranking, double wanted_in_all, double score_limit) {
    batch_.families.clear();
    for (const double limit = std::min(wanted_in_all, 2.0 * ranking.taken() + 2); ranking.taken() + 1 <= limit;) {
      const auto family = ranking.take(score_limit);
      if (!family) break;
      batch_.families.push_back(*family);
    }
    // Fetched together, so that the waits for memory overlap.
    for (const std::size_t family : batch_.families) batch_.scores.start(set_, family, add_attempt(batch_.from_start));
  }

  // Returns the room for its start.
  std::span<double> add_attempt(const DescentOptions& options) {
    double* const point = std::pmr::polymorphic_allocator<double>(&batch_.memory).allocate(size_);
    const double rival = recorded_ == 0 || &options == &settling ? any_score : attempts_[best_].loss - same_finalist;
    attempts_.push_back({counts_, point, &options, rival, set_});
    return {point, size_};
  }

  std::span<double> copy_best(const DescentOptions& options) {
    const std::span<double> point = add_attempt(options);
    std::copy_n(attempts_[best_].point, size_, point.data());
    return point;
  }

  Batch& batch_;
  std::size_t size_;
  std::size_t set_;
  const double* counts_;
  double null_nll_ = 0;
  double null_ssd_ = 0;
  double trials_each_ = 0;
  double least_block_gain_ = any_score;  // of several, by the library's scores
  Ranking graded_;
  Ranking gated_;
  std::vector<Ranking> alone_;
  std::pmr::vector<Attempt> attempts_;
  std::size_t recorded_ = 0;
  std::size_t handed_out_ = 0;
  std::size_t ended_ = 0;
  std::size_t best_ = 0;
  std::size_t hops_ = 0;
  std::size_t other_hills_ = 0;  // this and the next two stay 0 in a quick search and on a grid
  std::size_t rivals_ = 0;
  double signal_ = 0;
  double best_at_valley_ends_ = any_score;
};

// A lane keeps to one set for as long as it can, since it holds that set's responses already. Once every set has been
// begun, lanes help with the others.
class Rounds final : public AttemptQueue {
 public:
  explicit Rounds(std::span<SetSearch> searches) : searches_(searches) {}

  Attempt* next() override {
    if (Attempt* const own = last_ != nullptr ? std::exchange(last_, nullptr)->next() : nullptr) return own;
    if (begun_ < searches_.size()) return under_way_.emplace_back(&searches_[begun_++])->next();
    for (SetSearch* search : under_way_) {
      if (Attempt* const attempt = search->next()) return attempt;
    }
    return nullptr;
  }

  void ended(const Attempt& attempt) override {
    last_ = &searches_[attempt.owner];
    last_->one_ended();
    if (last_->is_over()) std::erase(under_way_, last_);
  }

 private:
  std::span<SetSearch> searches_;
  std::size_t begun_ = 0;
  std::vector<SetSearch*> under_way_;
  SetSearch* last_ = nullptr;  // of the lane that has just come free
};

}  // namespace

std::vector<Finalist> explore(const Problem& problem, const Recipe& recipe, const StartLibrary& library,
                              std::span<const double> counts, Effort effort) {
  const DescentOptions from_start{.tolerance = recipe.tolerance,
                                  .damping = 1.5,
                                  .max_steps = 60,
                                  .patience = recipe.patience,
                                  .memory = recipe.memory,
                                  .to_be_continued = recipe.settles};
  DescentOptions from_hop = from_start;
  from_hop.damping = 0.8;
  Batch batch{problem, recipe, library.score(counts), library.is_grid(), effort, from_start, from_hop};
  const std::size_t cells = problem.count_size();
  std::vector<SetSearch> searches;
  searches.reserve(counts.size() / cells);
  for (std::size_t set = 0; set * cells < counts.size(); ++set)
    searches.emplace_back(batch, set, counts.subspan(set * cells, cells));
  Rounds rounds(searches);
  make_kernel(problem, Precision::rough)->descend(rounds);

  std::vector<Finalist> finalists;
  finalists.reserve(searches.size());
  for (SetSearch& search : searches) std::move(search).add_finalists(finalists);
  return finalists;
}

std::vector<Finalist> descend_once(const Problem& problem, const Recipe& recipe, std::span<const double> counts) {
  static constexpr DescentOptions options{.tolerance = settling.tolerance, .damping = 0.01, .max_steps = 60};
  std::vector<Finalist> finalists(counts.size() / problem.count_size());
  std::vector<Attempt> attempts(finalists.size());
  for (std::size_t set = 0; set < finalists.size(); ++set) {
    finalists[set] = {set, {.point = std::vector<double>(problem.coordinates().size()), .starts = 1}};
    attempts[set] = {&counts[set * problem.count_size()], finalists[set].fit.point.data(), &options};
  }
  descend(*make_kernel(problem, Precision::rough), attempts);
  for (auto& [set, fit, settled] : finalists) {
    fit.loss = attempts[set].loss;
    settled = !is_unfinished(attempts[set], problem, recipe);
  }
  return finalists;
}

}  // namespace kindred::models
