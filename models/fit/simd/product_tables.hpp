// For binary features, a similarity is a product over the features that differ. Two tables hold that product for
// every pattern in each half of the features, so a pair costs one multiplication.
template <class V>
class TableSimilarity final : public Stage<V> {
 public:
  static bool suits(const step::SummedSimilarity& step, const Design& design, double largest_sensitivity) {
    constexpr std::size_t most_features = 14;
    constexpr double least_weight = 0.01;  // a lighter product could leave the floating-point range
    const double limit = sizeof(Scalar<V>) == sizeof(float) ? rough_sensitivity_limit : 1400;
    bool suited = step.by_memory.size() == 1 && design.features() <= most_features && largest_sensitivity <= limit;
    suited = suited && design.euclidean == design.gaussian && !step.spare_rows;
    bool summed = false;
    for (const Probe& probe : design.probes) suited = suited && is_binary(probe.features);
    for (const auto& row : step.by_memory.front()) {
      summed = summed || row.size() > 1;
      suited = suited && row.size() < 2000;  // their sum must stay in range too
      for (const step::Reference& reference : row)
        suited = suited && reference.weight >= least_weight && is_binary(reference.features);
    }
    return suited && summed;
  }

  TableSimilarity(const step::SummedSimilarity& step, const Design& design)
      : features_(design.features()),
        low_features_(features_ / 2),
        low_(std::size_t{1} << low_features_),
        high_(std::size_t{1} << (features_ - low_features_)),
        similarities_((design.memories.front().size() + design.categories() + most_pairs) * chunk),
        shift_(1) {
    for (std::size_t probe = 0; probe < padded(design.probes.size()); ++probe) {
      probes_.push_back(pattern(padded_probe(design, probe).features));
    }
    for (const auto& references : step.by_memory.front()) rows_.push_back(plan_row(references, design));
  }

  // Each entry is scaled by exp(c / 2), which centres the products in the floating-point range.
  void prepare(const V* inputs) override {
    shift_[0] = fill_table(inputs, low_features_, low_.data()) +
                fill_table(inputs + low_features_, features_ - low_features_, high_.data());
  }

  void apply(const V* /*inputs*/, std::size_t first_probe, Rows<V> rows) override {
    for (std::size_t row = 0; row < rows_.size(); ++row) fill_row(rows_[row], first_probe, rows.value(row));
  }

 private:
  // Byte offsets into the two tables; a pair's are the exclusive or of its members'.
  struct Pattern {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
  };

  // A derivative needs the similarity summed over the references that differ from the probe on one feature. Those
  // with the feature's rarer value are either that set or its complement, and there are fewer to add up. Pairs that
  // several features would add up are added once.
  struct Row {
    std::vector<Pattern> references;
    std::vector<Scalar<V>> weights;                   // none if all are 1
    std::vector<std::array<std::uint32_t, 2>> pairs;  // places in similarities_; each pair's sum takes the next place
    std::vector<std::uint32_t> rare;                  // places in similarities_, feature by feature
    std::vector<std::uint32_t> rare_ends;             // for each feature
    std::vector<Scalar<V>> probe_is_rare;             // by chunk, feature and probe
  };

  static constexpr std::size_t most_pairs = 24;

  // `uses` has, for each place, a bit for each feature that adds it up.
  static void share_pairs(std::vector<std::uint32_t>& uses, Row& row) {
    while (row.pairs.size() < most_pairs && uses.size() < 64) {
      std::array<std::uint32_t, 2> best{};
      int most = 3;  // fewer would not repay the store
      for (std::uint32_t i = 0; i < uses.size(); ++i) {
        for (std::uint32_t j = 0; j < i; ++j) {
          if (const int shared = std::popcount(uses[i] & uses[j]); shared > most)
            std::tie(most, best) = std::pair(shared, std::array{i, j});
        }
      }
      if (best[0] == 0) return;
      uses.push_back(uses[best[0]] & uses[best[1]]);
      for (std::uint32_t& place : best) {
        uses[place] &= ~uses.back();
        place *= chunk;
      }
      row.pairs.push_back(best);
    }
  }

  Pattern pattern(const Stimulus& features) const {
    Pattern offsets;
    for (std::size_t k = 0; k < features_; ++k) {
      if (features[k] == 0) continue;
      (k < low_features_ ? offsets.low : offsets.high) |= sizeof(V) << (k < low_features_ ? k : k - low_features_);
    }
    return offsets;
  }

  Row plan_row(const std::vector<step::Reference>& references, const Design& design) const {
    Row row;
    std::vector<std::uint32_t> uses(references.size());
    row.probe_is_rare.resize(probes_.size() * features_);
    for (const step::Reference& reference : references) row.references.push_back(pattern(reference.features));
    if (std::ranges::count(references, 1.0, &step::Reference::weight) != std::ssize(references)) {
      for (const step::Reference& reference : references) row.weights.push_back(reference.weight);
    }
    for (std::size_t k = 0; k < features_; ++k) {
      double ones = 0;
      for (const step::Reference& reference : references) ones += reference.features[k];
      const double rare_value = 2 * ones < references.size() ? 1 : 0;
      for (std::size_t j = 0; j < references.size(); ++j) {
        if (references[j].features[k] == rare_value) uses[j] |= 1U << k;
      }
      for (std::size_t probe = 0; probe < probes_.size(); ++probe) {
        const std::size_t place = (probe / chunk * features_ + k) * chunk + probe % chunk;
        row.probe_is_rare[place] = padded_probe(design, probe).features[k] == rare_value ? 1 : 0;
      }
    }
    share_pairs(uses, row);
    for (std::size_t k = 0; k < features_; ++k) {
      for (std::size_t place = 0; place < uses.size(); ++place) {
        if ((uses[place] >> k & 1) != 0) row.rare.push_back(place * chunk);
      }
      row.rare_ends.push_back(row.rare.size());
    }
    return row;
  }

  // Returns the log of the table's scale.
  static V fill_table(const V* inputs, std::size_t features, V* table) {
    V log_scale = all<V>(0);
    table[0] = all<V>(1);
    for (std::size_t k = 0; k < features; ++k) {
      const V half = inputs[k] * all<V>(0.5);
      const V same = exp_of(half);
      const V different = all<V>(1) / same;
      for (std::size_t entry = 0, size = std::size_t{1} << k; entry < size; ++entry) {
        table[size + entry] = table[entry] * different;
        table[entry] *= same;
      }
      log_scale += half;
    }
    return log_scale;
  }

  static HWY_INLINE void weigh(const std::vector<Scalar<V>>& weights, V* similarity, V* sums) {
    for (std::size_t item = 0; item < chunk; ++item) sums[item] = all<V>(0);
    for (const Scalar<V> weight : weights) {
      for (std::size_t item = 0; item < chunk; ++item) sums[item] += * similarity++ *= all<V>(weight);
    }
  }

  HWY_INLINE void fill_row(const Row& row, std::size_t first_probe, V* out) const {
    const auto* const low = reinterpret_cast<const char*>(low_.data());
    const auto* const high = reinterpret_cast<const char*>(high_.data());
    const Pattern* const probes = &probes_[first_probe];
    V* const similarities = similarities_.data();

    V sums[chunk];
    for (V& sum : sums) sum = all<V>(0);
    V* similarity = similarities;
    for (const Pattern reference : row.references) {
      for (std::size_t item = 0; item < chunk; ++item) {
        const V product = *reinterpret_cast<const V*>(low + (probes[item].low ^ reference.low)) *
                          *reinterpret_cast<const V*>(high + (probes[item].high ^ reference.high));
        *similarity++ = product;
        sums[item] += product;
      }
    }
    if (!row.weights.empty()) weigh(row.weights, similarities, sums);
    for (const auto [one, other] : row.pairs) {
      for (std::size_t item = 0; item < chunk; ++item)
        *similarity++ = similarities[one + item] + similarities[other + item];
    }
    V scales[chunk];
    for (std::size_t item = 0; item < chunk; ++item) scales[item] = all<V>(1) / sums[item];
    for (std::size_t item = 0; item < chunk; ++item) out[item] = sums[item];

    V* slope = out + chunk;
    const Scalar<V>* is_rare = &row.probe_is_rare[first_probe * features_];
    const std::uint32_t* const first_rare = row.rare.data();
    const std::uint32_t* rare = first_rare;
    for (const std::uint32_t end : row.rare_ends) {
      for (V& sum : sums) sum = all<V>(0);
      for (; rare != first_rare + end; ++rare) {
        const V* const terms = similarities + *rare;
        for (std::size_t item = 0; item < chunk; ++item) sums[item] += terms[item];
      }
      for (std::size_t item = 0; item < chunk; ++item) {
        *slope++ = hn::Or(hn::NegMulAdd(sums[item], scales[item], all<V>(*is_rare++)), all<V>(-0.0));  // -|x|
      }
    }
    const V shift = shift_[0];
    for (std::size_t item = 0; item < chunk; ++item) out[item] = log_of(out[item]) - shift;
  }

  std::size_t features_;
  std::size_t low_features_;
  std::vector<Pattern> probes_;
  std::vector<Row> rows_;
  Vectors<V> low_;
  Vectors<V> high_;
  Vectors<V> similarities_;
  Vectors<V> shift_;
};
