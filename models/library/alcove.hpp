// Included by learners.cpp once for each instruction set. learning/lane_learner.hpp says what the members do.

class Alcove {
 public:
  static Component component() {
    return {.name = "alcove",
            .meaning = "Learns, from its errors, what each training item predicts and which features to attend to",
            .source = "Kruschke (1992)"};
  }

  static std::vector<Parameter> parameters(std::size_t items) {
    using enum Parameter::Kind;
    // Many similar items all learn from each trial, so each must learn less.
    const double crowd = std::max(1.0, items / 16.0);
    return {{"c", "how fast similarity falls with distance", scale, 0, 100, 3, 12, log_logistic(7, 0.6, 100)},
            // Below this, phi would only serve to hide learning that has run away.
            {"phi", "how strongly the outputs decide the answer", scale, 0.01, 100, 1, 3.5, log_logistic(2, 0.5, 100)},
            {"rate_a", "how fast attention is learnt", rate, 0, 1, 0.002, 0.1, log_logistic(0.01, 1.5, 1)},
            {"rate_w", "how fast associations are learnt", rate, 0, 1, 0.02 / crowd, 0.2 / crowd,
             log_logistic(0.05 / crowd, 0.9, 1)}};
  }
  static constexpr std::size_t response_scale = 1;

  explicit Alcove(const Sequence& sequence)
      : sequence_(sequence),
        nodes_(sequence.training_items),
        stride_(nodes_ + lane_count<Doubles>),
        power_((sequence.gaussian ? 2.0 : 1.0) / (sequence.euclidean ? 2 : 1)),
        places_(sequence.features * stride_),
        gaps_(places_.size()),
        attention_(sequence.features),
        weights_(sequence.categories * nodes_),
        activations_(nodes_),
        slopes_(nodes_),
        blame_(nodes_) {
    for (std::size_t node = 0; node < nodes_; ++node) {
      for (std::size_t k = 0; k < sequence.features; ++k) places_[k * stride_ + node] = sequence.items[node][k];
    }
  }

  void start(const Doubles* values) {
    values_ = values;
    trained_ = 0;
    weights_.clear();
    for (std::size_t k = 0; k < sequence_.features; ++k) attention_[k] = all<Doubles>(1.0 / sequence_.features);
  }

  void see(std::size_t item, Doubles* outputs) {
    item_ = item;
    measure_gaps();
    std::size_t first = 0;
    for (; first + 4 <= nodes_; first += 4) activate(first, std::make_index_sequence<4>());
    for (; first < nodes_; ++first) activate(first, std::make_index_sequence<1>());
    // Learning can run away at high rates, and this keeps it finite.
    const Doubles limit = all<Doubles>(1e6);
    for (std::size_t category = 0; category < sequence_.categories; ++category) {
      const Doubles* const weights = &weights_[category * nodes_];
      const Doubles sum = sum_over_nodes(activations_.data(), [=](std::size_t node) HWY_ATTR { return weights[node]; });
      outputs[category] = hn::Min(hn::Max(sum, hn::Neg(limit)), limit);
    }
  }

  Doubles learn(std::size_t named, const Doubles* outputs) {
    trained_ = std::max(trained_, item_ + 1);
    // Local copies, since the compiler must assume that storing a vector changes any member.
    const std::size_t nodes = nodes_;
    const Doubles* const activations = activations_.data();
    Doubles* const blame = blame_.data();
    const Doubles rate_w = values_[association_rate];
    for (std::size_t category = 0; category < sequence_.categories; ++category) {
      const Doubles error = humble_error(outputs[category], category == named, -1);
      Doubles* const weights = &weights_[category * nodes];
      for (std::size_t node = 0; node < nodes; ++node) {
        const Doubles share = error * activations[node];
        blame[node] = category == 0 ? share * weights[node] : hn::MulAdd(share, weights[node], blame[node]);
        weights[node] = hn::MulAdd(rate_w, share, weights[node]);
      }
    }
    for (std::size_t node = 0; power_ != 1 && node < nodes; ++node) blame[node] *= slopes_[node];
    const Doubles rate_a = values_[attention_rate] * values_[sensitivity];
    for (std::size_t k = 0; k < sequence_.features; ++k) {
      const double* const gaps = &gaps_[k * stride_];
      const Doubles slope = sum_over_nodes(blame, [=](std::size_t node) HWY_ATTR { return all<Doubles>(gaps[node]); });
      attention_[k] = hn::Max(hn::NegMulAdd(rate_a, slope, attention_[k]), all<Doubles>(0));
    }
    return humble_error(outputs[named], true, -1);
  }

  [[nodiscard]] LearningState state() const {
    LearningState state{attention_shares(attention_, sequence_.features)};
    for (std::size_t node = 0; node < trained_; ++node) state.recognition += activations_.at(node, 0);
    return state;
  }

 private:
  static constexpr std::size_t sensitivity = 0;
  static constexpr std::size_t attention_rate = 2;
  static constexpr std::size_t association_rate = 3;

  // These are the same in every lane, so here the lanes hold nodes.
  void measure_gaps() {
    const hn::DFromV<Doubles> tag;
    const double* const places = places_.data();
    double* const gaps = gaps_.data();
    const bool squared = sequence_.euclidean;
    for (std::size_t first = 0; const double value : sequence_.items[item_]) {
      for (std::size_t at = first, end = first + nodes_; at < end; at += lane_count<Doubles>) {
        const Doubles gap = hn::Abs(hn::LoadU(tag, places + at) - all<Doubles>(value));
        hn::StoreU(squared ? gap * gap : gap, tag, gaps + at);
      }
      first += stride_;
    }
  }

  // To the power of 2 or 1/2, with the slope of that.
  HWY_INLINE Doubles raised(Doubles sum, Doubles& slope) const {
    const Doubles root = hn::Sqrt(sum);
    slope = power_ > 1 ? sum + sum : hn::IfThenElseZero(sum > all<Doubles>(0), all<Doubles>(0.5) / root);
    return power_ > 1 ? sum * sum : root;
  }

  // A few nodes at once, so that none waits for another.
  template <std::size_t... node>
  HWY_INLINE void activate(std::size_t first, std::index_sequence<node...> /*nodes*/) {
    std::array<Doubles, sizeof...(node)> distances{all<Doubles>(0 * node)...};
    for (std::size_t k = 0; k < sequence_.features; ++k) {
      const double* const gaps = &gaps_[k * stride_ + first];
      ((distances[node] = hn::MulAdd(attention_[k], all<Doubles>(gaps[node]), distances[node])), ...);
    }
    if (power_ != 1) ((distances[node] = raised(distances[node], slopes_[first + node])), ...);
    const Doubles c = values_[sensitivity];
    Doubles* const activations = &activations_[first];
    ((activations[node] = decay_of(c * distances[node])), ...);
  }

  // In two halves, for the same reason.
  HWY_INLINE Doubles sum_over_nodes(const Doubles* values, const auto& factor) const {
    Doubles even = nodes_ % 2 == 1 ? values[nodes_ - 1] * factor(nodes_ - 1) : all<Doubles>(0);
    Doubles odd = all<Doubles>(0);
    for (std::size_t node = 0; node + 1 < nodes_; node += 2) {
      even = hn::MulAdd(values[node], factor(node), even);
      odd = hn::MulAdd(values[node + 1], factor(node + 1), odd);
    }
    return even + odd;
  }

  const Sequence& sequence_;
  std::size_t nodes_;  // one for each training item, there from the start
  std::size_t stride_;
  double power_;
  std::vector<double> places_;  // by feature and node
  std::vector<double> gaps_;    // likewise, from the item last seen
  const Doubles* values_ = nullptr;
  std::size_t item_ = 0;
  std::size_t trained_ = 0;  // how many of the nodes' items have had feedback
  Vectors<Doubles> attention_;
  Vectors<Doubles> weights_;  // by category and node
  Vectors<Doubles> activations_;
  Vectors<Doubles> slopes_;
  Vectors<Doubles> blame_;
};
