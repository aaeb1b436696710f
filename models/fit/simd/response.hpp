// The stages that turn log-similarities into log-odds. Inputs are numbered in the order of the steps that read them,
// so a stage changes the derivatives by earlier inputs and writes those by its own.

// From one probe's log-odds, `step` vectors apart, to the log-probability of every response.
template <class V>
void normalise(const V* log_odds, std::size_t step, std::size_t responses, V* out) {
  if (responses == 2) {
    const V z = *log_odds;
    const V log_sum = log_of_one_plus(exp_of(hn::Neg(hn::Abs(z))));
    out[0] = hn::Min(z, all<V>(0)) - log_sum;
    out[1] = hn::Min(hn::Neg(z), all<V>(0)) - log_sum;
    return;
  }
  V top = all<V>(0);
  for (std::size_t r = 0; r < responses; ++r) {
    out[r] = r + 1 < responses ? log_odds[r * step] : all<V>(0);
    top = hn::Max(top, out[r]);
  }
  V sum = all<V>(0);
  for (std::size_t r = 0; r < responses; ++r) sum += exp_of(out[r] - top);
  const V log_sum = log_of(sum);
  for (std::size_t r = 0; r < responses; ++r) out[r] = out[r] - top - log_sum;
}

template <class V>
class BlendStage final : public Stage<V> {
 public:
  BlendStage(step::Blend step, std::size_t row_count) : step_(step), row_count_(row_count) {}

  void apply(const V* inputs, std::size_t /*first_probe*/, Rows<V> rows) override {
    const V log_share = log_or_never(inputs[step_.input]);
    const V log_rest = log_or_never(all<V>(1) - inputs[step_.input]);
    for (std::size_t row = 0; row < row_count_; ++row) {
      for (std::size_t item = 0; item < chunk; ++item) {
        const V own = rows.value(row)[item];
        const V spare = rows.value(row_count_ + row)[item];
        const V sum = rows.value(row)[item] = log_of_sum(own + log_share, spare + log_rest);
        const V part = capped_ratio(own + log_share - sum);
        for (std::size_t p = 0; p < step_.input; ++p) {
          const V other = rows.slope(row_count_ + row, p)[item];
          rows.slope(row, p)[item] = hn::MulAdd(part, rows.slope(row, p)[item] - other, other);
        }
        rows.slope(row, step_.input)[item] = capped_ratio(own - sum) - capped_ratio(spare - sum);
      }
    }
  }

 private:
  step::Blend step_;
  std::size_t row_count_;
};

template <class V>
class PowerStage final : public Stage<V> {
 public:
  PowerStage(const step::Power& step, std::size_t row_count) : step_(step), row_count_(row_count) {}

  void apply(const V* inputs, std::size_t first_probe, Rows<V> rows) override {
    V applies[chunk];
    V powers[chunk];
    for (std::size_t item = 0; item < chunk; ++item) {
      const bool applied = first_probe + item >= step_.probes.size() || step_.probes[first_probe + item];
      applies[item] = all<V>(applied ? 1 : 0);
      powers[item] = applied ? inputs[step_.input] : all<V>(1);
    }
    for (std::size_t row = 0; row < row_count_; ++row) {
      V* const own = rows.slope(row, step_.input);
      for (std::size_t item = 0; item < chunk; ++item) own[item] = rows.value(row)[item] * applies[item];
      for (V* earlier = rows.value(row); earlier != own; earlier += chunk) {
        for (std::size_t item = 0; item < chunk; ++item) earlier[item] *= powers[item];
      }
    }
  }

 private:
  const step::Power& step_;
  std::size_t row_count_;
};

template <class V>
class BiasStage final : public Stage<V> {
 public:
  BiasStage(step::Bias step, std::size_t row_count) : first_(step.first_input), row_count_(row_count) {}

  void apply(const V* inputs, std::size_t /*first_probe*/, Rows<V> rows) override {
    for (std::size_t row = 0; row < row_count_; ++row) {
      const V log_bias = log_of(inputs[first_ + row]);
      const V inverse = all<V>(1) / inputs[first_ + row];
      for (std::size_t item = 0; item < chunk; ++item) {
        rows.value(row)[item] += log_bias;
        for (std::size_t other = 0; other < row_count_; ++other)
          rows.slope(row, first_ + other)[item] = other == row ? inverse : all<V>(0);
      }
    }
  }

 private:
  std::size_t first_;
  std::size_t row_count_;
};

template <class V>
class SoftmaxStage final : public Stage<V> {
 public:
  SoftmaxStage(step::Softmax step, std::size_t row_count) : step_(step), row_count_(row_count) {}

  void apply(const V* inputs, std::size_t /*first_probe*/, Rows<V> rows) override {
    for (std::size_t row = 0; row < row_count_; ++row) {
      for (std::size_t item = 0; item < chunk; ++item) {
        const V similarity = rows.slope(row, step_.input)[item] = capped_ratio(rows.value(row)[item]);
        const V strength = rows.value(row)[item] = similarity * inputs[step_.input];
        for (std::size_t p = 0; p < step_.input; ++p) rows.slope(row, p)[item] *= strength;
      }
    }
  }

 private:
  step::Softmax step_;
  std::size_t row_count_;
};

template <class V>
class ChoiceStage final : public Stage<V> {
 public:
  explicit ChoiceStage(std::size_t categories) : last_(categories - 1) {}

  void apply(const V* /*inputs*/, std::size_t /*first_probe*/, Rows<V> rows) override {
    const V* const last = rows.value(last_);
    for (V* row = rows.value(0); row != last; row += rows.stride()) {
      for (std::size_t column = 0; column < rows.stride(); column += chunk) {
        for (std::size_t item = 0; item < chunk; ++item) row[column + item] -= last[column + item];
      }
    }
  }

 private:
  std::size_t last_;
};

template <class V>
class ThresholdStage final : public Stage<V> {
 public:
  explicit ThresholdStage(step::Threshold step) : step_(step) {}

  void apply(const V* inputs, std::size_t /*first_probe*/, Rows<V> rows) override {
    const V log_k = inputs[step_.input];
    V* const own = rows.slope(0, step_.input);
    for (std::size_t item = 0; item < chunk; ++item) {
      rows.value(0)[item] -= log_k;
      own[item] = all<V>(-1);
    }
  }

 private:
  step::Threshold step_;
};

// Mixes in logarithms, so that a rate of 0 leaves even the smallest probability as it was.
template <class V>
class OverrideStage final : public Stage<V> {
 public:
  OverrideStage(const step::Override& step, std::size_t responses)
      : step_(step),
        responses_(responses),
        log_distributions_(step.distributions.size() * responses),
        scratch_(4 * responses) {
    for (std::size_t probe = 0; probe < step.distributions.size(); ++probe) {
      for (std::size_t r = 0; r < step.distributions[probe].size(); ++r) {
        log_distributions_[probe * responses + r] = std::max(std::log(step.distributions[probe][r]), -1e30);
      }
    }
  }

  void apply(const V* inputs, std::size_t first_probe, Rows<V> rows) override {
    const V log_rate = log_or_never(inputs[step_.input]);
    const V log_rest = log_or_never(all<V>(1) - inputs[step_.input]);
    for (std::size_t item = 0; item < chunk; ++item) {
      const std::size_t probe = first_probe + item;
      if (probe < step_.distributions.size() && !step_.distributions[probe].empty()) {
        mix(log_rate, log_rest, &log_distributions_[probe * responses_], {rows.data + item, rows.inputs});
      } else {
        for (std::size_t r = 0; r + 1 < responses_; ++r) rows.slope(r, step_.input)[item] = all<V>(0);
      }
    }
  }

 private:
  void mix(V log_rate, V log_rest, const Scalar<V>* log_distribution, Rows<V> rows) const {
    const std::size_t last = responses_ - 1;
    V* const logs = scratch_.data();
    V* const before = logs + responses_;
    V* const kept = before + responses_;  // the part of each new probability that comes from the old one
    V* const by_rate = kept + responses_;
    normalise(rows.value(0), rows.stride(), responses_, logs);
    for (std::size_t r = 0; r < responses_; ++r) {
      const V fixed = all<V>(log_distribution[r]);
      const V mixed =
          hn::Max(log_of_sum(logs[r] + log_rest, fixed + log_rate), hn::Min(logs[r], log_of(next_to_nothing<V>())));
      before[r] = capped_ratio(logs[r]);
      kept[r] = capped_ratio(logs[r] + log_rest - mixed);
      by_rate[r] = capped_ratio(fixed - mixed) - capped_ratio(logs[r] - mixed);
      logs[r] = mixed;
    }
    for (std::size_t p = 0; p < step_.input; ++p) {
      V mean = all<V>(0);
      for (std::size_t r = 0; r < last; ++r) mean = hn::MulAdd(before[r], *rows.slope(r, p), mean);
      for (std::size_t r = 0; r < last; ++r) {
        // The first form loses no digits where a probability near 0 has a huge slope.
        const V own = last == 1 ? before[last] * *rows.slope(r, p) : *rows.slope(r, p) - mean;
        *rows.slope(r, p) = hn::MulAdd(kept[r], own, kept[last] * mean);
      }
    }
    for (std::size_t r = 0; r < last; ++r) {
      *rows.value(r) = logs[r] - logs[last];
      *rows.slope(r, step_.input) = by_rate[r] - by_rate[last];
    }
  }

  const step::Override& step_;
  std::size_t responses_;
  std::vector<Scalar<V>> log_distributions_;
  Vectors<V> scratch_;
};
