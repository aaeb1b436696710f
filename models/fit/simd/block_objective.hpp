// Loss, gradient and curvature (Fisher information) of one block, by its inputs.

template <class V>
struct Quadratic {
  explicit Quadratic(std::size_t size) : loss(1), gradient(size), curvature(triangle(size)) {}
  void clear() {
    loss.clear();
    gradient.clear();
    curvature.clear();
  }

  Vectors<V> loss;
  Vectors<V> gradient;
  Vectors<V> curvature;
};

template <class V>
class BlockObjective {
 public:
  BlockObjective(const Block& block, const Problem& problem)
      : formula_(block.formula),
        largest_sensitivity_(problem.largest_sensitivity()),
        squares_(problem.loss() == Loss::ssd ? problem.loss_scale() : 0),
        observed_curvature_(block.formula.has_linear_probability()),
        probes_(block.formula.design.probes.size()),
        responses_(block.formula.design.responses()),
        inputs_(block.inputs.size()),
        counts_(padded(probes_) * responses_),
        rows_(2 * responses_ * (inputs_ + 1) * chunk),
        scratch_(3 * responses_ * chunk),
        stages_(make_stages<V>(formula_, largest_sensitivity_, suits_contrast<V>(formula_, largest_sensitivity_))) {}

  void load(std::size_t lane, const double* counts) {
    Scalar<V>* const first = &counts_.at(0, lane);
    for (std::size_t cell = 0, cells = probes_ * responses_; cell < cells; ++cell)
      first[cell * lane_count<V>] = counts[cell];
  }

  // Without slopes, it gives only the loss.
  void evaluate(const V* inputs, Quadratic<V>& out, bool with_slopes) {
    out.clear();
    const Rows<V> rows{rows_.data(), inputs_, with_slopes};
    for (const auto& stage : stages_) stage->prepare(inputs);
    for (std::size_t first = 0; first < probes_; first += chunk) {
      for (const auto& stage : stages_) stage->apply(inputs, first, rows);
      if (responses_ == 2 && squares_ > 0) {
        add_two_proportions(&counts_[first * 2], rows, out);
      } else if (responses_ == 2) {
        add_two_responses(&counts_[first * 2], rows, out);
      } else {
        add_many_responses(&counts_[first * responses_], rows, out);
      }
    }
  }

  // This and the next need room for a whole last chunk.
  void log_probabilities(const V* inputs, V* out) {
    const Rows<V> rows{rows_.data(), inputs_, false};
    for (const auto& stage : stages_) stage->prepare(inputs);
    for (std::size_t first = 0; first < probes_; first += chunk) {
      for (const auto& stage : stages_) stage->apply(inputs, first, rows);
      for (std::size_t item = 0; item < chunk; ++item)
        normalise(rows.value(0) + item, rows.stride(), responses_, out + (first + item) * responses_);
    }
  }

  // Summed over the categories.
  void log_similarities(const V* inputs, V* out) {
    if (similarity_stages_.empty()) {
      similarity_stages_ = make_stages<V>(formula_, largest_sensitivity_, false);
      similarity_stages_.resize(formula_.similarity_steps);
    }
    const Rows<V> rows{rows_.data(), inputs_, false};
    const std::size_t row_count = formula_.design.task == Task::recognition ? 1 : responses_;
    for (const auto& stage : similarity_stages_) stage->prepare(inputs);
    for (std::size_t first = 0; first < probes_; first += chunk) {
      for (const auto& stage : similarity_stages_) stage->apply(inputs, first, rows);
      for (std::size_t item = 0; item < chunk; ++item) {
        V sum = rows.value(0)[item];
        for (std::size_t row = 1; row < row_count; ++row) sum = log_of_sum(sum, rows.value(row)[item]);
        out[first + item] = sum;
      }
    }
  }

 private:
  // gradient += residual * slopes, and curvature += weight * slopes * slopes'.
  // Two rows of the curvature are worked together, which halves the loads.
  HWY_INLINE void accumulate(const V* slopes, const V* residuals, const V* weights, Quadratic<V>& out) const {
    V* const gradient = out.gradient.data();
    V* const curvature = out.curvature.data();
    const std::size_t inputs = inputs_;
    for (std::size_t p = 0; p < inputs; ++p) gradient[p] = dot(slopes + p * chunk, residuals, gradient[p]);
    V upper[chunk];
    V lower[chunk];
    if (inputs % 2 == 1) {
      for (std::size_t item = 0; item < chunk; ++item) upper[item] = slopes[item] * weights[item];
      curvature[0] = dot(upper, slopes, curvature[0]);
    }
    for (std::size_t p = inputs % 2; p < inputs; p += 2) {
      const V* const own = slopes + p * chunk;
      for (std::size_t item = 0; item < chunk; ++item) {
        upper[item] = own[item] * weights[item];
        lower[item] = own[chunk + item] * weights[item];
      }
      V* const upper_row = curvature + triangle(p);
      V* const lower_row = curvature + triangle(p + 1);
      for (std::size_t q = 0; q <= p; ++q) {
        const V upper_sum = dot(upper, slopes + q * chunk, upper_row[q]);
        lower_row[q] = dot(lower, slopes + q * chunk, lower_row[q]);
        upper_row[q] = upper_sum;
      }
      lower_row[p + 1] = dot(lower, own + chunk, lower_row[p + 1]);
    }
  }

  static HWY_INLINE V dot(const V* one, const V* other, V sum) {
    for (std::size_t item = 0; item < chunk; ++item) sum = hn::MulAdd(one[item], other[item], sum);
    return sum;
  }

  HWY_INLINE void add_two_responses(const V* counts, Rows<V> rows, Quadratic<V>& out) const {
    V residuals[chunk];
    V weights[chunk];
    V odds[chunk];  // of the less likely response
    for (std::size_t item = 0; item < chunk; ++item) odds[item] = exp_of(hn::Neg(hn::Abs(rows.value(0)[item])));
    V loss = all<V>(0);
    for (std::size_t item = 0; item < chunk; ++item) {
      const V z = rows.value(0)[item];
      const V total = counts[2 * item] + counts[2 * item + 1];
      const V unlikely_count = hn::IfThenElse(z > all<V>(0), counts[2 * item + 1], counts[2 * item]);
      const V likely = all<V>(1) / (all<V>(1) + odds[item]);
      const V expected_unlikely = total * odds[item] * likely;
      const V excess = unlikely_count - expected_unlikely;
      loss += hn::MulAdd(total, log_of_one_plus(odds[item]), unlikely_count * hn::Abs(z));
      residuals[item] = hn::IfThenElse(z > all<V>(0), excess, hn::Neg(excess));
      weights[item] = expected_unlikely * likely;
      if (observed_curvature_)
        weights[item] = hn::MulAdd((total - unlikely_count) * odds[item], odds[item], unlikely_count) * likely * likely;
    }
    out.loss[0] += loss;
    if (rows.with_slopes) accumulate(rows.slope(0, 0), residuals, weights, out);
  }

  void add_two_proportions(const V* counts, Rows<V> rows, Quadratic<V>& out) const {
    V residuals[chunk];
    V weights[chunk];
    for (std::size_t item = 0; item < chunk; ++item) {
      const V z = rows.value(0)[item];
      const V odds = exp_of(hn::Neg(hn::Abs(z)));
      const V likely = all<V>(1) / (all<V>(1) + odds);
      const V slope = odds * likely * likely;
      const auto [deviation, scale] = deviation_from(hn::IfThenElse(z > all<V>(0), likely, odds * likely),
                                                     counts[2 * item], counts[2 * item] + counts[2 * item + 1]);
      out.loss[0] += scale * deviation * deviation;
      residuals[item] = (scale + scale) * deviation * slope;
      weights[item] = (scale + scale) * slope * slope;
    }
    if (rows.with_slopes) accumulate(rows.slope(0, 0), residuals, weights, out);
  }

  struct Deviation {
    V size;
    V scale;  // 0 for a probe with no responses
  };
  HWY_INLINE Deviation deviation_from(V probability, V count, V total) const {
    const Mask<V> answered = total > all<V>(0);
    return {hn::IfThenElseZero(answered, probability - count / total), hn::IfThenElseZero(answered, all<V>(squares_))};
  }

  // Turns each row's slopes into those of its response's log-probability.
  void add_many_responses(const V* counts, Rows<V> rows, Quadratic<V>& out) const {
    V* const residuals = scratch_.data();
    V* const weights = residuals + responses_ * chunk;
    V* const probabilities = weights + responses_ * chunk;
    const std::size_t last = responses_ - 1;
    for (std::size_t item = 0; item < chunk; ++item, counts += responses_) {
      normalise(rows.value(0) + item, rows.stride(), responses_, probabilities);
      V total = all<V>(0);
      for (std::size_t r = 0; r < responses_; ++r) total += counts[r];
      for (std::size_t r = 0; r < responses_; ++r) {
        const V log_probability = probabilities[r];
        const V probability = probabilities[r] = exp_of(log_probability);
        if (squares_ > 0) {
          const auto [deviation, scale] = deviation_from(probability, counts[r], total);
          out.loss[0] += scale * deviation * deviation;
          residuals[r * chunk + item] = (scale + scale) * deviation * probability;
          weights[r * chunk + item] = (scale + scale) * probability * probability;
        } else {
          out.loss[0] -= counts[r] * log_probability;
          residuals[r * chunk + item] = hn::Neg(counts[r]);
          weights[r * chunk + item] = observed_curvature_ ? counts[r] : total * probability;
        }
      }
      for (std::size_t p = 0; p < inputs_; ++p) {
        V mean = all<V>(0);
        for (std::size_t r = 0; r < last; ++r) mean = hn::MulAdd(probabilities[r], rows.slope(r, p)[item], mean);
        for (std::size_t r = 0; r < last; ++r) rows.slope(r, p)[item] -= mean;
        rows.slope(last, p)[item] = hn::Neg(mean);
      }
    }
    for (std::size_t r = 0; rows.with_slopes && r < responses_; ++r)
      accumulate(rows.slope(r, 0), residuals + r * chunk, weights + r * chunk, out);
  }

  const Formula& formula_;
  double largest_sensitivity_;
  double squares_;  // the scale of a least-squares loss; 0 for the likelihood
  // Expected information is infinite where a probability reaches 0, which would trap a descent on that bound.
  bool observed_curvature_;
  std::size_t probes_;
  std::size_t responses_;
  std::size_t inputs_;
  Vectors<V> counts_;
  Vectors<V> rows_;
  Vectors<V> scratch_;
  Stages<V> stages_;
  Stages<V> similarity_stages_;  // made when first wanted
};
