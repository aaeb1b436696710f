// The stages whose similarity counts matching features, with no decay.

template <class V>
class AdditiveStage final : public Stage<V> {
 public:
  AdditiveStage(const step::AdditiveSimilarity& step, const Design& design)
      : features_(design.features()), row_count_(step.by_memory.front().size()) {
    for (std::size_t index = 0; index < padded(design.probes.size()); ++index) {
      const Probe& probe = padded_probe(design, index);
      for (const auto& row : step.by_memory[probe.memory]) {
        for (std::size_t k = 0; k < features_; ++k) {
          double matches = 0;
          for (const auto& [features, weight] : row)
            matches += weight * (1 - std::abs(probe.features[k] - features[k]));
          matches_.push_back(matches);
        }
      }
    }
  }

  void apply(const V* inputs, std::size_t first_probe, Rows<V> rows) override {
    const Scalar<V>* matches = &matches_[first_probe * row_count_ * features_];
    for (std::size_t item = 0; item < chunk; ++item) {
      for (std::size_t row = 0; row < row_count_; ++row, matches += features_) {
        V sum = next_to_nothing<V>();
        for (std::size_t k = 0; k < features_; ++k) sum = hn::MulAdd(inputs[k], all<V>(matches[k]), sum);
        const V inverse = all<V>(1) / sum;
        rows.value(row)[item] = log_of(sum);
        for (std::size_t k = 0; k < features_; ++k) rows.slope(row, k)[item] = all<V>(matches[k]) * inverse;
      }
    }
  }

 private:
  std::size_t features_;
  std::size_t row_count_;
  std::vector<Scalar<V>> matches_;  // by probe, row and feature
};

template <class V>
class RuleStage final : public Stage<V> {
 public:
  explicit RuleStage(const Design& design) : design_(design) {}

  void apply(const V* inputs, std::size_t first_probe, Rows<V> rows) override {
    const V against = inputs[error] + next_to_nothing<V>();
    const V with = all<V>(1) - inputs[error];
    const V logs[] = {log_of(with), log_of(against)};
    const V slopes[] = {all<V>(-1) / with, all<V>(1) / against};
    for (std::size_t item = 0; item < chunk; ++item) {
      const Stimulus& features = padded_probe(design_, first_probe + item).features;
      V watched = all<V>(0);
      for (std::size_t k = 0; k < features.size(); ++k) {
        if (features[k] != 0) watched = hn::IfThenElse(hn::Round(inputs[feature]) == all<V>(k + 1), all<V>(1), watched);
      }
      const Mask<V> first = watched == hn::Round(inputs[direction]);
      for (std::size_t row = 0; row < 2; ++row) {
        rows.value(row)[item] = hn::IfThenElse(first, logs[row], logs[1 - row]);
        rows.slope(row, error)[item] = hn::IfThenElse(first, slopes[row], slopes[1 - row]);
        rows.slope(row, feature)[item] = rows.slope(row, direction)[item] = all<V>(0);
      }
    }
  }

 private:
  enum Inputs { feature, direction, error };
  const Design& design_;
};
