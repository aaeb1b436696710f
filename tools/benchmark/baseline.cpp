#include "tools/benchmark/baseline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

namespace kindred::benchmark {
namespace {

constexpr double largest_c = 700;
constexpr double largest_gamma = 100;
constexpr double largest_log_k = 700;
constexpr double budget_slack = 1e-6;
constexpr double loss_tolerance = 1e-6;  // that of the product's last descent
constexpr int most_evaluations = 1000;

double log_uniform(models::RandomStream& random, double low, double high) {
  return low * std::pow(high / low, random.uniform());
}

double total(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

std::vector<double> random_attention(std::size_t features, std::size_t start, models::RandomStream& random) {
  enum Shape { dense, sparse, large, uneven, shapes };
  const std::size_t shape = start % shapes;
  std::size_t attended = features;
  if (shape != dense) attended = 1 + random.below(shape == sparse ? std::min<std::size_t>(features, 4) : features);

  std::vector<double> attention(features);
  for (double& value : std::span(attention).first(attended))
    value = shape == uneven ? log_uniform(random, 0.1, 100) : random.exponential();
  random.shuffle(attention);

  const double sum = total(attention);
  double c = std::min(sum, largest_c);
  if (shape == large) c = log_uniform(random, 30, largest_c);
  if (shape == dense || shape == sparse) c = log_uniform(random, 1, 40);
  for (double& value : attention) value *= c / sum;
  return attention;
}

}  // namespace

Baseline::Baseline(const models::Design& design, std::string_view model)
    : features_(design.features()),
      probes_(design.probes.size()),
      responses_(design.responses()),
      recognition_(design.task == models::Task::recognition),
      gamma_(model == "exemplar+gamma"),
      size_(features_ + (gamma_ ? 1 : 0) + (recognition_ ? 1 : 0)),
      rows_(recognition_ ? 1 : responses_),
      log_similarities_(rows_),
      slopes_(rows_ * features_),
      scores_(responses_),
      odds_(responses_),
      optimizer_(nlopt_create(NLOPT_LD_SLSQP, size_), nlopt_destroy) {
  if (!gamma_ && model != "prototype" && model != "exemplar")
    throw std::invalid_argument("The baseline has no model " + std::string(model));
  for (const models::Probe& probe : design.probes) {
    for (std::size_t row = 0; row < rows_; ++row) add_row(design, probe, row, model == "prototype");
  }

  std::vector<double> low(size_, 0);
  std::vector<double> high(size_, largest_c);
  if (gamma_) high[features_] = largest_gamma;
  if (recognition_) {
    low.back() = -largest_log_k;
    high.back() = largest_log_k;
  }
  nlopt_set_lower_bounds(optimizer_.get(), low.data());
  nlopt_set_upper_bounds(optimizer_.get(), high.data());
  nlopt_set_min_objective(optimizer_.get(), objective, this);
  nlopt_add_inequality_constraint(optimizer_.get(), overspend, this, budget_slack);
  nlopt_set_ftol_abs(optimizer_.get(), loss_tolerance);
  nlopt_set_maxeval(optimizer_.get(), most_evaluations);
}

void Baseline::add_row(const models::Design& design, const models::Probe& probe, std::size_t row, bool prototypes) {
  const auto add = [&](const models::Stimulus& reference, double share) {
    if (share == 0) return;
    log_shares_.push_back(std::log(share));
    for (std::size_t k = 0; k < features_; ++k) gaps_.push_back(std::abs(probe.features[k] - reference[k]));
  };
  if (prototypes) {
    for (std::size_t category = 0; category < design.categories(); ++category)
      add(design.prototypes[category], recognition_ || category == row ? 1 : 0);
  } else {
    for (const models::Exemplar& exemplar : design.memories[probe.memory])
      add(exemplar.features, recognition_ ? 1 : exemplar.shares[row]);
  }
  terms_.resize(std::max(terms_.size(), log_shares_.size() - row_starts_.back()));
  row_starts_.push_back(log_shares_.size());
}

// Sums relative to the nearest reference, so that c = 700 cannot underflow.
double Baseline::log_similarity(std::size_t row, const double* attention, double* slopes) {
  const std::size_t first = row_starts_[row];
  const std::size_t count = row_starts_[row + 1] - first;
  const double* const gaps = &gaps_[first * features_];
  double nearest = std::numeric_limits<double>::lowest();
  for (std::size_t j = 0; j < count; ++j) {
    terms_[j] =
        log_shares_[first + j] - std::inner_product(attention, attention + features_, gaps + j * features_, 0.0);
    nearest = std::max(nearest, terms_[j]);
  }
  if (count == 1) {
    for (std::size_t k = 0; k < features_; ++k) slopes[k] = -gaps[k];
    return nearest;
  }
  double sum = 0;
  std::fill_n(slopes, features_, 0.0);
  for (std::size_t j = 0; j < count; ++j) {
    const double similarity = std::exp(terms_[j] - nearest);
    sum += similarity;
    for (std::size_t k = 0; k < features_; ++k) slopes[k] -= similarity * gaps[j * features_ + k];
  }
  const double scale = 1 / sum;
  for (std::size_t k = 0; k < features_; ++k) slopes[k] *= scale;
  return nearest + std::log(sum);
}

// Responses are chosen in proportion to exp(score). The score of "new" is log k.
double Baseline::probe_loss(std::size_t probe, const double* counts, const double* point, double* gradient) {
  const double gamma = gamma_ ? point[features_] : 1;
  for (std::size_t row = 0; row < rows_; ++row) {
    log_similarities_[row] = log_similarity(probe * rows_ + row, point, &slopes_[row * features_]);
    scores_[row] = gamma * log_similarities_[row];
  }
  if (recognition_) scores_.back() = point[size_ - 1];

  const double top = std::ranges::max(scores_);
  for (std::size_t r = 0; r < responses_; ++r) odds_[r] = scores_[r] == top ? 1 : std::exp(scores_[r] - top);
  const double sum = total(odds_);
  const double trials = total({counts, responses_});
  double value = trials * std::log(sum);
  for (std::size_t r = 0; r < responses_; ++r) value += counts[r] * (top - scores_[r]);
  if (gradient == nullptr) return value;

  const auto residual = [&](std::size_t r) { return trials * odds_[r] / sum - counts[r]; };
  for (std::size_t row = 0; row < rows_; ++row) {
    const double pull = residual(row);
    for (std::size_t k = 0; k < features_; ++k) gradient[k] += pull * gamma * slopes_[row * features_ + k];
    if (gamma_) gradient[features_] += pull * log_similarities_[row];
  }
  if (recognition_) gradient[size_ - 1] += residual(1);
  return value;
}

double Baseline::loss(std::span<const double> counts, const double* point, double* gradient) {
  if (gradient != nullptr) std::fill_n(gradient, size_, 0.0);
  double value = 0;
  for (std::size_t probe = 0; probe < probes_; ++probe)
    value += probe_loss(probe, &counts[probe * responses_], point, gradient);
  return value;
}

// Keeps the best allowed point, so that a descent which ends in a rounding failure still counts.
double Baseline::objective(unsigned size, const double* point, double* gradient, void* self) {
  Baseline& baseline = *static_cast<Baseline*>(self);
  const double value = baseline.loss(baseline.counts_, point, gradient);
  if (value < baseline.best_.loss && overspend(size, point, nullptr, self) <= budget_slack) {
    baseline.best_.loss = value;
    baseline.best_.point.assign(point, point + size);
  }
  return value;
}

double Baseline::overspend(unsigned size, const double* point, double* gradient, void* self) {
  const std::size_t features = static_cast<const Baseline*>(self)->features_;
  for (std::size_t i = 0; gradient != nullptr && i < size; ++i) gradient[i] = i < features ? 1 : 0;
  return total({point, features}) - largest_c;
}

std::vector<double> Baseline::starting_point(std::span<const double> counts, std::size_t start) {
  models::RandomStream random{models::StreamKey(start)};
  std::vector<double> point(features_, 1.0 / features_);
  if (start > 0) point = random_attention(features_, start, random);

  double gamma = 1;
  if (gamma_ && start > 0) {
    // Half of the starts keep c * gamma moderate, since a large c often goes with a small gamma.
    gamma = random.below(2) == 0 ? log_uniform(random, 0.2, 20) : log_uniform(random, 1, 30) / total(point);
  }
  if (gamma_) point.push_back(std::min(gamma, largest_gamma));
  if (recognition_) {
    // The threshold begins where an item of average familiarity is called old at the observed rate.
    double sum = 0;
    for (std::size_t probe = 0; probe < probes_; ++probe) sum += log_similarity(probe, point.data(), slopes_.data());
    const std::vector<double> answers = models::response_totals(counts, responses_);
    const double log_k = gamma * sum / probes_ - std::log((answers[0] + 0.5) / (answers[1] + 0.5));
    point.push_back(std::clamp(log_k, -largest_log_k, largest_log_k));
  }
  return point;
}

Solution Baseline::descend(std::span<const double> counts, std::size_t start) {
  counts_ = counts;
  best_.loss = std::numeric_limits<double>::infinity();
  std::vector<double> point = starting_point(counts, start);
  double last_loss = 0;
  if (nlopt_optimize(optimizer_.get(), point.data(), &last_loss) == NLOPT_INVALID_ARGS)
    throw std::logic_error("NLopt refused the baseline's start");
  return best_;
}

Solution Baseline::best_of(std::span<const double> counts, std::size_t starts) {
  Solution best = descend(counts, 0);
  for (std::size_t start = 1; start < starts; ++start) {
    Solution next = descend(counts, start);
    if (next.loss < best.loss) best = std::move(next);
  }
  return best;
}

}  // namespace kindred::benchmark
