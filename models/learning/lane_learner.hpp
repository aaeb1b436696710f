// Included once for each instruction set, inside that set's namespace.

// A model is a class with these members. Its state is in lanes, one for each set of parameters.
//   component(), parameters(items), response_scale    as in Learner
//   Model(const Sequence&)
//   start(const Doubles* values)                      forgets all, and takes the parameters
//   see(item, Doubles* outputs)                       gives one output for each category
//   learn(category, const Doubles* outputs)           from the item last seen; gives the error at that category
//   state()                                           of the first lane, between those two
template <class Model>
class LaneLearner final : public LearningKernel {
 public:
  explicit LaneLearner(const Sequence& sequence)
      : sequence_(sequence),
        model_(sequence),
        size_(Model::parameters(1).size()),
        values_(size_),
        outputs_((sequence.probes + 1) * sequence.categories) {}

  std::vector<double> losses(std::span<double> points, std::span<const double> counts,
                             const std::optional<Parameter>& free_scale) override {
    [[maybe_unused]] const FlushTinyNumbers flush;
    std::vector<double> all_losses(points.size() / size_);
    const Vectors<Doubles> loss(1);
    for (std::size_t first = 0; first < all_losses.size(); first += lanes) {
      const std::size_t used = run(points.subspan(first * size_), nullptr);
      Doubles& scale = values_[Model::response_scale];
      if (free_scale) scale = hn::Max(best_scale(counts, free_scale->high), all<Doubles>(free_scale->low));
      loss[0] = loss_at(scale, counts);
      for (std::size_t lane = 0; lane < used; ++lane) {
        points[(first + lane) * size_ + Model::response_scale] = values_.at(Model::response_scale, lane);
        all_losses[first + lane] = std::isnan(loss.at(0, lane)) ? HUGE_VAL : loss.at(0, lane);
      }
    }
    return all_losses;
  }

  Predictions predict(std::span<const double> points) override {
    [[maybe_unused]] const FlushTinyNumbers flush;
    const std::size_t count = points.size() / size_;
    const std::size_t cells = sequence_.probes * sequence_.categories;
    Predictions predicted{.log_probabilities = std::vector<double>(count * cells)};
    if (count == 1) predicted.states.resize(sequence_.probes);
    for (std::size_t first = 0; first < count; first += lanes) {
      const std::size_t used = run(points.subspan(first * size_), count == 1 ? predicted.states.data() : nullptr);
      const Doubles scale = values_[Model::response_scale];
      for (std::size_t probe = 0; probe < cells; probe += sequence_.categories) {
        const Doubles log_sum = log_of(summed_odds(scale, probe));
        for (std::size_t cell = probe; cell < probe + sequence_.categories; ++cell)
          outputs_[cell] = hn::NegMulSub(scale, outputs_[cell], log_sum);
      }
      for (std::size_t lane = 0; lane < used; ++lane) {
        for (std::size_t cell = 0; cell < cells; ++cell)
          predicted.log_probabilities[(first + lane) * cells + cell] = outputs_.at(cell, lane);
      }
    }
    return predicted;
  }

 private:
  static constexpr std::size_t lanes = lane_count<Doubles>;

  // Takes as many points through the sequence as there are lanes, and says how many that was. Leaves in `outputs_` how
  // far each output lies below its probe's highest.
  std::size_t run(std::span<const double> points, LearningState* states) {
    const std::size_t used = std::min(lanes, points.size() / size_);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (std::size_t i = 0; i < size_; ++i) values_.at(i, lane) = points[std::min(lane, used - 1) * size_ + i];
    }
    model_.start(values_.data());
    const std::size_t categories = sequence_.categories;
    for (const auto& [item, probe, feedback] : sequence_.showings) {
      Doubles* const outputs = &outputs_[probe.value_or(sequence_.probes) * categories];
      model_.see(item, outputs);
      LearningState* const state = states != nullptr && probe ? &states[*probe] : nullptr;
      if (state != nullptr) *state = model_.state();
      if (feedback) {
        const Doubles error = model_.learn(*feedback, outputs);
        if (state != nullptr) state->prediction_error = hn::GetLane(error);
      }
      Doubles highest = outputs[0];
      for (std::size_t k = 1; k < categories; ++k) highest = hn::Max(highest, outputs[k]);
      for (std::size_t k = 0; k < categories; ++k) outputs[k] = highest - outputs[k];
    }
    return used;
  }

  // Of the probe whose cells begin here, against its likeliest answer.
  [[nodiscard]] HWY_INLINE Doubles summed_odds(Doubles scale, std::size_t first) const {
    if (sequence_.categories == 2) return all<Doubles>(1) + decay_of(scale * (outputs_[first] + outputs_[first + 1]));
    Doubles sum = all<Doubles>(0);
    for (std::size_t cell = first; cell < first + sequence_.categories; ++cell) sum += decay_of(scale * outputs_[cell]);
    return sum;
  }

  [[nodiscard]] Doubles shortfall_of_answers(std::span<const double> counts) const {
    Doubles sum = all<Doubles>(0);
    for (std::size_t cell = 0; cell < counts.size(); ++cell) sum += all<Doubles>(counts[cell]) * outputs_[cell];
    return sum;
  }

  [[nodiscard]] double answers_at(std::span<const double> counts, std::size_t first) const {
    double sum = 0;
    for (const double count : counts.subspan(first, sequence_.categories)) sum += count;
    return sum;
  }

  [[nodiscard]] Doubles loss_at(Doubles scale, std::span<const double> counts) const {
    constexpr std::size_t safe_factors = 64;  // each is at most the number of categories
    Doubles loss = scale * shortfall_of_answers(counts);
    Doubles product = all<Doubles>(1);
    for (std::size_t first = 0, factors = 0; first < counts.size(); first += sequence_.categories) {
      const double answers = answers_at(counts, first);
      if (answers != 1) {
        if (answers > 0) loss += all<Doubles>(answers) * log_of(summed_odds(scale, first));
        continue;
      }
      product *= summed_odds(scale, first);
      if (++factors % safe_factors > 0) continue;
      loss += log_of(product);
      product = all<Doubles>(1);
    }
    return loss + log_of(product);
  }

  // The mean and the variance of the shortfall of the answers that the model would give, summed over the trials.
  struct Moments {
    Doubles mean;
    Doubles variance;
  };
  [[nodiscard]] Moments expected_shortfall(Doubles scale, std::span<const double> counts) const {
    Moments total{all<Doubles>(0), all<Doubles>(0)};
    const std::size_t categories = sequence_.categories;
    for (std::size_t first = 0; first < counts.size(); first += categories) {
      // Of two categories, one falls short by 0.
      Doubles sum = all<Doubles>(categories == 2 ? 1 : 0);
      Doubles mean = all<Doubles>(0);
      Doubles square = all<Doubles>(0);
      for (std::size_t k = categories == 2 ? 1 : 0; k < categories; ++k) {
        const Doubles gap = categories == 2 ? outputs_[first] + outputs_[first + 1] : outputs_[first + k];
        const Doubles odds = decay_of(scale * gap);
        sum += odds;
        mean += odds * gap;
        square += odds * gap * gap;
      }
      const Doubles share = all<Doubles>(1) / sum;
      const Doubles weight = all<Doubles>(answers_at(counts, first)) * share;
      total.mean += weight * mean;
      total.variance += weight * hn::NegMulAdd(mean * share, mean, square);
    }
    return total;
  }

  // The loss is convex in the scale, and least where the expected shortfall is the observed one. Newton's steps are
  // taken on the logarithm of that, which is nearly straight. A lane stops by itself, so that none affects another.
  [[nodiscard]] Doubles best_scale(std::span<const double> counts, double largest) const {
    constexpr int most_steps = 20;
    const Doubles tiny = all<Doubles>(1e-290);
    const Doubles observed = hn::Max(shortfall_of_answers(counts), tiny);
    Doubles scale = all<Doubles>(0);
    Mask<Doubles> moving = scale == scale;
    for (int step = 0; step < most_steps && any<Doubles>(moving); ++step) {
      const auto [mean, variance] = expected_shortfall(scale, counts);
      const Doubles expected = hn::Max(mean, tiny);
      const Doubles change = (log_of(expected) - log_of(observed)) * expected / hn::Max(variance, tiny);
      const Doubles next = hn::Min(hn::Max(scale + change, scale * all<Doubles>(0.25)), all<Doubles>(largest));
      const Doubles promised = (next - scale) * (expected - observed);
      scale = hn::IfThenElse(moving, next, scale);
      moving = hn::And(moving, promised > all<Doubles>(1e-2));
    }
    return scale;
  }

  const Sequence& sequence_;
  Model model_;
  std::size_t size_;
  Vectors<Doubles> values_;
  Vectors<Doubles> outputs_;  // by probe and category, with a spare probe at the end
};

template <class Model>
Learner learner_of() {
  return {Model::component(), Model::parameters, Model::response_scale,
          [](const Sequence& sequence)
              HWY_ATTR -> std::unique_ptr<LearningKernel> { return std::make_unique<LaneLearner<Model>>(sequence); }};
}

// Each one's share of their sum, in the first lane. All 0 where that is 0.
inline std::vector<double> attention_shares(const Vectors<Doubles>& attention, std::size_t features) {
  double sum = 0;
  for (std::size_t k = 0; k < features; ++k) sum += attention.at(k, 0);
  std::vector<double> shares(features);
  for (std::size_t k = 0; sum > 0 && k < features; ++k) shares[k] = attention.at(k, 0) / sum;
  return shares;
}

// A humble teacher (Kruschke, 1992) is content with an output beyond its target: 1 for the category named, and
// `otherwise` for the rest.
HWY_INLINE Doubles humble_error(Doubles output, bool named, double otherwise) {
  const Doubles none = all<Doubles>(0);
  return named ? hn::Max(all<Doubles>(1) - output, none) : hn::Min(all<Doubles>(otherwise) - output, none);
}
