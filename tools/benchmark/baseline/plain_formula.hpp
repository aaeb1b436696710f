#pragma once

#include <string_view>

#include "models/core/design.hpp"

namespace kindred::benchmark {

double total(std::span<const double> values);

// A model's likelihood for one design in scalar double precision, with analytic gradients. It shares no arithmetic with
// the product's kernels. A point holds a = c * w for each feature, then the scale and log k where the model has them.
class PlainFormula {
 public:
  // `model` is "prototype", "exemplar", "exemplar+gamma" or "exemplar+softmax". Decay is exponential.
  PlainFormula(const models::Design& design, std::string_view model);

  [[nodiscard]] bool has_scale() const { return gamma_ || softmax_; }
  [[nodiscard]] bool has_threshold() const { return recognition_; }
  [[nodiscard]] std::size_t size() const { return features_ + (has_scale() ? 1 : 0) + (recognition_ ? 1 : 0); }
  [[nodiscard]] std::size_t cells() const { return probes_ * responses_; }

  // The negative log-likelihood. `gradient` may be null.
  double loss(std::span<const double> counts, const double* point, double* gradient);
  // The log k at which an item of average familiarity is called old at the observed rate.
  double even_threshold(std::span<const double> counts, const double* point);

 private:
  void add_row(const models::Design& design, const models::Probe& probe, std::size_t row, bool prototypes);
  double log_similarity(std::size_t row, const double* attention, double* slopes);
  double euclidean_log_similarity(std::size_t row, const double* attention, double* slopes);
  double probe_loss(std::size_t probe, const double* counts, const double* point, double* gradient);

  std::size_t features_;
  std::size_t probes_;
  std::size_t responses_;
  bool recognition_;
  bool euclidean_;
  bool gamma_;
  bool softmax_;
  std::size_t rows_;  // summed similarities for each probe: one for each category, or one in all for recognition

  std::vector<double> gaps_;                // |probe - reference| or its square, by probe, row, reference and feature
  std::vector<double> log_shares_;          // by probe, row and reference
  std::vector<std::size_t> row_starts_{0};  // into log_shares_

  std::vector<double> terms_;
  std::vector<double> scaled_;  // what the scale multiplies: each row's similarity for softmax, and otherwise its log
  std::vector<double> slopes_;
  std::vector<double> scores_;
  std::vector<double> odds_;
};

}  // namespace kindred::benchmark
