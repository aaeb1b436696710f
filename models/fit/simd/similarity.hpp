// With one reference in each row, a log-similarity is linear in a = c * w, and its slopes never change.
template <class V>
class LinearSimilarity final : public Stage<V> {
 public:
  // With `contrast`, two rows become one: the first less the second.
  LinearSimilarity(const step::SummedSimilarity& step, const Design& design, bool contrast)
      : features_(design.features()),
        row_count_(contrast ? 1 : step.by_memory.front().size()),
        first_row_(step.spare_rows ? row_count_ : 0),
        terms_(padded(design.probes.size()) * row_count_ * (features_ + 1)) {
    for (std::size_t index = 0; index < padded(design.probes.size()); ++index) {
      const Probe& probe = padded_probe(design, index);
      const step::ReferenceRows& rows = step.by_memory[probe.memory];
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const auto& [reference, weight] = rows[row].front();
        const double sign = row < row_count_ ? 1 : -1;
        Scalar<V>* const own =
            &terms_[(index / chunk * row_count_ + row % row_count_) * (features_ + 1) * chunk + index % chunk];
        own[0] += sign * std::log(weight);
        for (std::size_t k = 0; k < features_; ++k) {
          const double gap = std::abs(probe.features[k] - reference[k]);
          own[(k + 1) * chunk] -= sign * (design.euclidean ? gap * gap : gap);
        }
      }
    }
  }

  void apply(const V* inputs, std::size_t first_probe, Rows<V> rows) override {
    const std::size_t features = features_;
    const Scalar<V>* term = &terms_[first_probe * row_count_ * (features + 1)];
    for (std::size_t row = first_row_; row < first_row_ + row_count_; ++row) {
      V sums[chunk];
      for (V& sum : sums) sum = all<V>(*term++);
      V* slope = rows.slope(row, 0);
      for (std::size_t k = 0; k < features; ++k) {
        const V attention = inputs[k];
        for (V& sum : sums) sum = hn::MulAdd(*slope++ = all<V>(*term++), attention, sum);
      }
      for (std::size_t item = 0; item < chunk; ++item) rows.value(row)[item] = sums[item];
    }
  }

 private:
  std::size_t features_;
  std::size_t row_count_;
  std::size_t first_row_;
  std::vector<Scalar<V>> terms_;  // by chunk and row: the probes' constants, then their slopes feature by feature
};

// Any features and any references, at the price of an exponential for each pair of probe and reference.
template <class V>
class DistanceSimilarity final : public Stage<V> {
 public:
  DistanceSimilarity(const step::SummedSimilarity& step, const Design& design)
      : design_(design),
        features_(design.features()),
        row_count_(step.by_memory.front().size()),
        first_row_(step.spare_rows ? row_count_ : 0),
        weights_(features_ + 1),
        scratch_(3 * most_references(step)) {
    for (std::size_t probe = 0; probe < padded(design.probes.size()); ++probe) {
      append(probes_, padded_probe(design, probe).features);
    }
    for (const step::ReferenceRows& rows : step.by_memory) {
      for (const auto& row : rows) {
        for (const step::Reference& reference : row) {
          append(references_, reference.features);
          log_weights_.push_back(std::log(reference.weight));
        }
        row_starts_.push_back(log_weights_.size());
      }
    }
  }

  void prepare(const V* inputs) override {
    if (!design_.euclidean && !design_.gaussian) return;
    V c = all<V>(0);
    for (std::size_t k = 0; k < features_; ++k) c += inputs[k] + next_to_nothing<V>();
    for (std::size_t k = 0; k < features_; ++k) weights_[k] = (inputs[k] + next_to_nothing<V>()) / c;
    weights_[features_] = c;
  }

  void apply(const V* inputs, std::size_t first_probe, Rows<V> rows) override {
    rows.data = rows.value(first_row_);
    for (std::size_t item = 0; item < chunk; ++item) {
      const Scalar<V>* probe = &probes_[(first_probe + item) * features_];
      const std::size_t* starts = &row_starts_[padded_probe(design_, first_probe + item).memory * row_count_];
      for (std::size_t row = 0; row < row_count_; ++row) {
        if (design_.euclidean || design_.gaussian) {
          curved(probe, starts[row], starts[row + 1], rows.value(row) + item);
        } else {
          city_block(inputs, probe, starts[row], starts[row + 1], rows.value(row) + item);
        }
      }
    }
  }

 private:
  static std::size_t most_references(const step::SummedSimilarity& step) {
    std::size_t most = 0;
    for (const step::ReferenceRows& rows : step.by_memory) {
      for (const auto& row : rows) most = std::max(most, row.size());
    }
    return most;
  }

  static void append(std::vector<Scalar<V>>& values, const Stimulus& features) {
    values.insert(values.end(), features.begin(), features.end());
  }

  static HWY_INLINE V gap(Scalar<V> from, Scalar<V> to) { return hn::Abs(all<V>(from) - all<V>(to)); }

  // Sums relative to the nearest reference, so that nothing underflows at any sensitivity.
  void city_block(const V* inputs, const Scalar<V>* probe, std::size_t first, std::size_t end, V* out) const {
    const std::size_t features = features_;
    const std::size_t count = end - first;
    const Scalar<V>* references = &references_[first * features];
    V* const terms = scratch_.data();
    V nearest = all<V>(std::numeric_limits<Scalar<V>>::lowest());
    for (std::size_t j = 0; j < count; ++j) {
      V term = all<V>(log_weights_[first + j]);
      for (std::size_t k = 0; k < features; ++k) {
        term = hn::NegMulAdd(gap(probe[k], references[j * features + k]), inputs[k], term);
      }
      terms[j] = term;
      nearest = hn::Max(nearest, term);
    }
    V sum = all<V>(0);
    for (std::size_t j = 0; j < count; ++j) {
      terms[j] = exp_of(terms[j] - nearest);
      sum += terms[j];
    }
    *out = nearest + log_of(sum);
    const V scale = all<V>(-1) / sum;
    for (std::size_t k = 0; k < features; ++k) {
      V slope = all<V>(0);
      for (std::size_t j = 0; j < count; ++j)
        slope = hn::MulAdd(gap(probe[k], references[j * features + k]), terms[j], slope);
      out[(k + 1) * chunk] = slope * scale;
    }
  }

  HWY_INLINE V term(Scalar<V> from, Scalar<V> to) const {
    const V size = gap(from, to);
    return design_.euclidean ? size * size : size;
  }

  // With u the weighted sum of the gaps (squared, if Euclidean), the exponent is c * u^e, for e of 1/2, 1 or 2.
  // Its derivative by a feature's a is (1 - e) * u^e + e * u^(e - 1) * that feature's gap.
  void curved(const Scalar<V>* probe, std::size_t first, std::size_t end, V* out) const {
    const std::size_t features = features_;
    const std::size_t count = end - first;
    const Scalar<V>* references = &references_[first * features];
    const V* const weights = weights_.data();
    V* const terms = scratch_.data();
    V* const levels = terms + count;
    V* const gains = levels + count;
    V nearest = all<V>(std::numeric_limits<Scalar<V>>::lowest());
    for (std::size_t j = 0; j < count; ++j) {
      V u = all<V>(0);
      for (std::size_t k = 0; k < features; ++k)
        u = hn::MulAdd(term(probe[k], references[j * features + k]), weights[k], u);
      V power = u;
      levels[j] = all<V>(0);
      gains[j] = all<V>(1);
      if (!design_.gaussian) {
        power = hn::Sqrt(u);
        levels[j] = power * all<V>(0.5);
        gains[j] = all<V>(0.5) / (power + all<V>(1e-9));
      } else if (!design_.euclidean) {
        power = u * u;
        levels[j] = hn::Neg(power);
        gains[j] = u + u;
      }
      terms[j] = hn::NegMulAdd(power, weights[features], all<V>(log_weights_[first + j]));
      nearest = hn::Max(nearest, terms[j]);
    }
    V sum = all<V>(0);
    V level = all<V>(0);
    for (std::size_t j = 0; j < count; ++j) {
      const V similarity = exp_of(terms[j] - nearest);
      sum += similarity;
      level = hn::MulAdd(levels[j], similarity, level);
      gains[j] *= similarity;
    }
    *out = nearest + log_of(sum);
    const V scale = all<V>(-1) / sum;
    for (std::size_t k = 0; k < features; ++k) {
      V slope = level;
      for (std::size_t j = 0; j < count; ++j)
        slope = hn::MulAdd(term(probe[k], references[j * features + k]), gains[j], slope);
      out[(k + 1) * chunk] = slope * scale;
    }
  }

  const Design& design_;
  std::size_t features_;
  std::size_t row_count_;
  std::size_t first_row_;
  std::vector<Scalar<V>> probes_;
  std::vector<Scalar<V>> references_;
  std::vector<Scalar<V>> log_weights_;
  std::vector<std::size_t> row_starts_{0};  // by memory, then row
  Vectors<V> weights_;                      // then c
  Vectors<V> scratch_;
};
