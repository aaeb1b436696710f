// For binary features, a similarity is a product over the features that differ. Two tables hold that product for
// every pattern in each half of the features, so a pair costs one multiplication.
template <class V>
class TableSimilarity final : public Stage<V> {
 public:
  static bool suits(const step::SummedSimilarity& step, const Design& design, double largest_sensitivity) {
    constexpr std::size_t most_features = 14;
    constexpr double least_weight = 0.01;  // a lighter product could leave the floating-point range
    bool suited = step.by_memory.size() == 1 && design.features() <= most_features;
    suited =
        suited && largest_sensitivity <= root * plain_limit && design.euclidean == design.gaussian && !step.spare_rows;
    for (const Probe& probe : design.probes) suited = suited && is_binary(probe.features);
    for (const auto& row : step.by_memory.front()) {
      suited = suited && !row.empty() && row.size() < 2000;  // their sum must stay in range too
      for (const step::Reference& reference : row)
        suited = suited && reference.weight >= least_weight && is_binary(reference.features);
    }
    return suited;
  }

  // With `contrast`, two rows become one: the first less the second.
  TableSimilarity(const step::SummedSimilarity& step, const Design& design, double largest_sensitivity, bool contrast)
      : features_(design.features()),
        low_features_(features_ / 2),
        rooted_(largest_sensitivity > plain_limit),
        low_(std::size_t{1} << low_features_),
        high_(std::size_t{1} << (features_ - low_features_)),
        similarities_((2 * (design.memories.front().size() + design.categories()) + SumPlan::most_pairs) * chunk),
        power_(1) {
    for (std::size_t probe = 0; probe < padded(design.probes.size()); ++probe) {
      probes_.push_back(pattern(padded_probe(design, probe).features));
    }
    const std::span rows(step.by_memory.front());
    const std::size_t together = contrast ? 2 : 1;
    for (std::size_t row = 0; row < rows.size(); row += together)
      rows_.push_back(plan_row(rows.subspan(row, together), design));
  }

  void prepare(const V* inputs) override {
    power_[0] = fill_table(inputs, low_features_, low_.data()) +
                fill_table(inputs + low_features_, features_ - low_features_, high_.data());
  }

  void apply(const V* /*inputs*/, std::size_t first_probe, Rows<V> rows) override {
    if (rows_.front().groups.size() == 2)
      return fill_contrast(rows_.front(), first_probe, rows.value(0), rows.with_slopes);
    for (std::size_t row = 0; row < rows_.size(); ++row)
      fill_row(rows_[row], first_probe, rows.value(row), rows.with_slopes);
  }

 private:
  // Beyond this sensitivity the products would leave the floating-point range, so the tables hold their eighth roots.
  static constexpr double plain_limit = is_single<V> ? rough_sensitivity_limit : 1400;
  static constexpr double root = 8;

  // Byte offsets into the two tables; a pair's are the exclusive or of its members'.
  struct Pattern {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
  };

  // References whose similarities are summed.
  struct Group {
    std::vector<Pattern> references;
    std::vector<Scalar<V>> weights;  // none if all are 1
  };

  // A slope is the share of a sum that comes from the references that differ from the probe on one feature. Those
  // with the feature's rarer value are either that set or its complement, and there are fewer to add up. In a contrast,
  // the second group's values count as their opposites.
  struct Row {
    std::vector<Group> groups;
    SumPlan rare;
    std::vector<Scalar<V>> sides;  // by chunk, feature and probe: whether the probe has the rarer value
  };

  Pattern pattern(const Stimulus& features) const {
    Pattern offsets;
    for (std::size_t k = 0; k < features_; ++k) {
      if (features[k] == 0) continue;
      (k < low_features_ ? offsets.low : offsets.high) |= sizeof(V) << (k < low_features_ ? k : k - low_features_);
    }
    return offsets;
  }

  Row plan_row(std::span<const std::vector<step::Reference>> groups, const Design& design) const {
    Row row;
    std::vector<std::uint32_t> ones;  // for each reference, a bit for each feature
    for (const std::vector<step::Reference>& references : groups) {
      const double one = row.groups.empty() ? 1 : 0;
      const bool weighted = std::ranges::count(references, 1.0, &step::Reference::weight) != std::ssize(references);
      Group& group = row.groups.emplace_back();
      for (const step::Reference& reference : references) {
        group.references.push_back(pattern(reference.features));
        if (weighted) group.weights.push_back(reference.weight);
        ones.push_back(0);
        for (std::size_t k = 0; k < features_; ++k) ones.back() |= (reference.features[k] == one ? 1U : 0U) << k;
      }
    }
    const double commoner_side = groups.size() == 2 ? -1 : 0;
    row.sides.resize(probes_.size() * features_);
    for (std::size_t k = 0; k < features_; ++k) {
      const auto count = std::ranges::count_if(ones, [k](std::uint32_t bits) { return (bits >> k & 1) != 0; });
      const double rare_value = 2 * count < std::ssize(ones) ? 1 : 0;
      for (std::uint32_t& bits : ones) bits ^= (rare_value == 1 ? 0U : 1U) << k;
      for (std::size_t probe = 0; probe < probes_.size(); ++probe) {
        const std::size_t place = (probe / chunk * features_ + k) * chunk + probe % chunk;
        row.sides[place] = padded_probe(design, probe).features[k] == rare_value ? 1 : commoner_side;
      }
    }
    row.rare = SumPlan(std::move(ones), features_);
    return row;
  }

  // The entries are scaled to centre their products in the floating-point range. Returns the power of 2 that undoes it.
  V fill_table(const V* inputs, std::size_t features, V* table) const {
    const double half = rooted_ ? 0.5 / root : 0.5;
    V sum = all<V>(0);
    for (std::size_t k = 0; k < features; ++k) sum += inputs[k];
    const V power = Binary<V>::rounded(sum, half * std::numbers::log2e);
    table[0] = Binary<V>::raised(all<V>(1), power);
    for (std::size_t k = 0; k < features; ++k) {
      const V factor = exp_of(inputs[k] * all<V>(-half));  // its square may be out of range
      for (std::size_t entry = 0, size = std::size_t{1} << k; entry < size; ++entry)
        table[size + entry] = table[entry] * factor * factor;
    }
    return hn::Neg(Binary<V>::whole(power));
  }

  // Writes the products of a chunk of probes with each reference, and folds each probe's into its total.
  template <class Fold>
  HWY_INLINE void multiply(const Group& group, const Pattern* probes, V* products, V* totals, Fold fold) const {
    const auto* const low = reinterpret_cast<const char*>(low_.data());
    const auto* const high = reinterpret_cast<const char*>(high_.data());
    for (std::size_t item = 0; item < chunk; ++item) totals[item] = all<V>(0);
    for (const Pattern reference : group.references) {
      for (std::size_t item = 0; item < chunk; ++item) {
        const V product = *reinterpret_cast<const V*>(low + (probes[item].low ^ reference.low)) *
                          *reinterpret_cast<const V*>(high + (probes[item].high ^ reference.high));
        *products++ = product;
        totals[item] = fold(totals[item], product);
      }
    }
  }

  // Raises the roots to the eighth power, each probe's divided by the power of 2 that is nearest to their largest.
  HWY_INLINE void undo_roots(std::size_t references, V* similarity, V* largest_then_sums, V* powers) const {
    V scales[chunk];
    for (std::size_t item = 0; item < chunk; ++item) {
      const V power = Binary<V>::split(largest_then_sums[item]).power;
      scales[item] = Binary<V>::raised(all<V>(1), Binary<V>::rounded(power, -1));
      powers[item] = (power + power_[0]) * all<V>(root);
      largest_then_sums[item] = all<V>(0);
    }
    for (std::size_t reference = 0; reference < references; ++reference) {
      for (std::size_t item = 0; item < chunk; ++item) {
        V value = *similarity * scales[item];
        for (int squarings = 0; squarings < 3; ++squarings) value *= value;
        largest_then_sums[item] += * similarity++ = value;
      }
    }
  }

  // Writes a group's similarities, the logs of their sums, and the factors that turn them into shares of those.
  HWY_INLINE void sum_group(const Group& group, std::size_t first_probe, V* similarity, V* logs, V* scales) const {
    V sums[chunk];
    if (rooted_) {
      multiply(group, &probes_[first_probe], similarity, sums, [](V a, V b) HWY_ATTR { return hn::Max(a, b); });
      undo_roots(group.references.size(), similarity, sums, logs);
    } else {
      multiply(group, &probes_[first_probe], similarity, sums, [](V a, V b) HWY_ATTR { return a + b; });
      for (std::size_t item = 0; item < chunk; ++item) logs[item] = power_[0];
    }
    if (!group.weights.empty()) std::fill_n(sums, chunk, all<V>(0));
    for (const Scalar<V> weight : group.weights) {
      for (V& sum : sums) sum += * similarity++ *= all<V>(weight);
    }
    for (std::size_t item = 0; item < chunk; ++item) {
      scales[item] = all<V>(1) / sums[item];
      logs[item] = log_of(sums[item], logs[item]);
    }
  }

  void fill_row(const Row& row, std::size_t first_probe, V* out, bool with_slopes) const {
    V scales[chunk];
    sum_group(row.groups.front(), first_probe, similarities_.data(), out, scales);
    if (!with_slopes) return;
    const Scalar<V>* is_rare = &row.sides[first_probe * features_];
    row.rare.add_up(similarities_.data(), all<V>(0), [&](const V* sums) HWY_ATTR {
      out += chunk;
      for (std::size_t item = 0; item < chunk; ++item)
        out[item] = hn::Or(hn::NegMulAdd(sums[item], scales[item], all<V>(*is_rare++)), all<V>(-0.0));  // -|x|
    });
  }

  void fill_contrast(const Row& row, std::size_t first_probe, V* out, bool with_slopes) const {
    V* share = similarities_.data();
    V* logs = out;
    for (const Group& group : row.groups) {
      V scales[chunk];
      sum_group(group, first_probe, share, logs, scales);
      for (const V* const end = share + group.references.size() * chunk; share != end; share += chunk) {
        for (std::size_t item = 0; item < chunk; ++item) share[item] *= scales[item];
      }
      logs += chunk;
    }
    for (std::size_t item = 0; item < chunk; ++item) out[item] -= out[chunk + item];
    if (!with_slopes) return;
    const Scalar<V>* side = &row.sides[first_probe * features_];
    row.rare.add_up(similarities_.data(), all<V>(-1), [&](const V* sums) HWY_ATTR {
      out += chunk;
      for (std::size_t item = 0; item < chunk; ++item) out[item] = sums[item] * all<V>(*side++);
    });
  }

  std::size_t features_;
  std::size_t low_features_;
  bool rooted_;
  std::vector<Pattern> probes_;
  std::vector<Row> rows_;
  Vectors<V> low_;
  Vectors<V> high_;
  Vectors<V> similarities_;
  Vectors<V> power_;
};
