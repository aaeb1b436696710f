#include "tools/benchmark/baseline/plain_formula.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

namespace kindred::benchmark {

double total(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

PlainFormula::PlainFormula(const models::Design& design, std::string_view model)
    : features_(design.features()),
      probes_(design.probes.size()),
      responses_(design.responses()),
      recognition_(design.task == models::Task::recognition),
      euclidean_(design.euclidean),
      gamma_(model == "exemplar+gamma"),
      softmax_(model == "exemplar+softmax"),
      rows_(recognition_ ? 1 : responses_),
      scaled_(rows_),
      slopes_(rows_ * features_),
      scores_(responses_),
      odds_(responses_) {
  if (!has_scale() && model != "prototype" && model != "exemplar")
    throw std::invalid_argument("The baseline has no model " + std::string(model));
  for (const models::Probe& probe : design.probes) {
    for (std::size_t row = 0; row < rows_; ++row) add_row(design, probe, row, model == "prototype");
  }
}

void PlainFormula::add_row(const models::Design& design, const models::Probe& probe, std::size_t row, bool prototypes) {
  const auto add = [&](const models::Stimulus& reference, double share) {
    if (share == 0) return;
    log_shares_.push_back(std::log(share));
    for (std::size_t k = 0; k < features_; ++k)
      gaps_.push_back(std::pow(std::abs(probe.features[k] - reference[k]), euclidean_ ? 2 : 1));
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
double PlainFormula::log_similarity(std::size_t row, const double* attention, double* slopes) {
  if (euclidean_) return euclidean_log_similarity(row, attention, slopes);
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

// The exponent is the root of c times the sum of a times each squared gap.
double PlainFormula::euclidean_log_similarity(std::size_t row, const double* attention, double* slopes) {
  const std::size_t first = row_starts_[row];
  const std::size_t count = row_starts_[row + 1] - first;
  const double* const gaps = &gaps_[first * features_];
  const double c = total({attention, features_}) + 1e-300;
  for (std::size_t j = 0; j < count; ++j)
    terms_[j] = std::sqrt(c * std::inner_product(attention, attention + features_, gaps + j * features_, 0.0));
  const double nearest = std::ranges::min(std::span(terms_).first(count));
  double sum = 0;
  std::fill_n(slopes, features_, 0.0);
  for (std::size_t j = 0; j < count; ++j) {
    const double similarity = std::exp(log_shares_[first + j] + nearest - terms_[j]);
    sum += similarity;
    for (std::size_t k = 0; k < features_; ++k)
      slopes[k] -= similarity * (terms_[j] / c + c * gaps[j * features_ + k] / (terms_[j] + 1e-12)) / 2;
  }
  for (std::size_t k = 0; k < features_; ++k) slopes[k] /= sum;
  return std::log(sum) - nearest;
}

// Responses are chosen in proportion to exp(score). The score of "new" is log k.
double PlainFormula::probe_loss(std::size_t probe, const double* counts, const double* point, double* gradient) {
  const double scale = has_scale() ? point[features_] : 1;
  for (std::size_t row = 0; row < rows_; ++row) {
    scaled_[row] = log_similarity(probe * rows_ + row, point, &slopes_[row * features_]);
    if (softmax_) scaled_[row] = std::exp(scaled_[row]);
    scores_[row] = scale * scaled_[row];
  }
  if (recognition_) scores_.back() = point[size() - 1];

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
    const double gain = softmax_ ? scores_[row] : scale;
    for (std::size_t k = 0; k < features_; ++k) gradient[k] += pull * gain * slopes_[row * features_ + k];
    if (has_scale()) gradient[features_] += pull * scaled_[row];
  }
  if (recognition_) gradient[size() - 1] += residual(1);
  return value;
}

double PlainFormula::loss(std::span<const double> counts, const double* point, double* gradient) {
  if (gradient != nullptr) std::fill_n(gradient, size(), 0.0);
  double value = 0;
  for (std::size_t probe = 0; probe < probes_; ++probe)
    value += probe_loss(probe, &counts[probe * responses_], point, gradient);
  return value;
}

double PlainFormula::even_threshold(std::span<const double> counts, const double* point) {
  double sum = 0;
  for (std::size_t probe = 0; probe < probes_; ++probe) sum += log_similarity(probe, point, slopes_.data());
  const std::vector<double> answers = models::response_totals(counts, responses_);
  return (gamma_ ? point[features_] : 1) * sum / probes_ - std::log((answers[0] + 0.5) / (answers[1] + 0.5));
}

}  // namespace kindred::benchmark
