// Loss, gradient and curvature (Fisher information), first by a block's inputs and then by the coordinates.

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
      : squares_(problem.loss() == Loss::ssd ? problem.loss_scale() : 0),
        observed_curvature_(block.formula.has_linear_probability()),
        similarity_stages_(block.formula.similarity_steps),
        probes_(block.formula.design.probes.size()),
        responses_(block.formula.design.responses()),
        inputs_(block.inputs.size()),
        counts_(padded(probes_) * responses_),
        rows_(2 * responses_ * (inputs_ + 1) * chunk),
        scratch_(3 * responses_ * chunk) {
    for (const Step& step : block.formula.steps) {
      stages_.push_back(std::visit(StageMaker<V>{block.formula.design, problem.largest_sensitivity()}, step));
    }
  }

  void load(std::size_t lane, const double* counts) {
    Scalar<V>* const first = &counts_.at(0, lane);
    for (std::size_t cell = 0, cells = probes_ * responses_; cell < cells; ++cell)
      first[cell * lane_count<V>] = counts[cell];
  }

  void evaluate(const V* inputs, Quadratic<V>& out) {
    out.clear();
    const Rows<V> rows{rows_.data(), inputs_};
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

  // Both outputs need room for a whole last chunk.
  void predict(const V* inputs, V* log_probabilities, V* log_similarities, std::size_t similarity_rows) {
    const Rows<V> rows{rows_.data(), inputs_};
    for (const auto& stage : stages_) stage->prepare(inputs);
    for (std::size_t first = 0; first < probes_; first += chunk) {
      for (std::size_t stage = 0; stage < similarity_stages_; ++stage) stages_[stage]->apply(inputs, first, rows);
      for (std::size_t item = 0; item < chunk; ++item) {
        V sum = rows.value(0)[item];
        for (std::size_t row = 1; row < similarity_rows; ++row) sum = log_of_sum(sum, rows.value(row)[item]);
        log_similarities[first + item] = sum;
      }
      for (std::size_t stage = similarity_stages_; stage < stages_.size(); ++stage)
        stages_[stage]->apply(inputs, first, rows);
      for (std::size_t item = 0; item < chunk; ++item) {
        normalise(rows.value(0) + item, rows.stride(), responses_, log_probabilities + (first + item) * responses_);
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
      loss += hn::MulAdd(total, log_of(all<V>(1) + odds[item]), unlikely_count * hn::Abs(z));
      residuals[item] = hn::IfThenElse(z > all<V>(0), excess, hn::Neg(excess));
      weights[item] = expected_unlikely * likely;
      if (observed_curvature_)
        weights[item] = hn::MulAdd((total - unlikely_count) * odds[item], odds[item], unlikely_count) * likely * likely;
    }
    out.loss[0] += loss;
    accumulate(rows.slope(0, 0), residuals, weights, out);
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
    accumulate(rows.slope(0, 0), residuals, weights, out);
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
    for (std::size_t r = 0; r < responses_; ++r)
      accumulate(rows.slope(r, 0), residuals + r * chunk, weights + r * chunk, out);
  }

  double squares_;  // the scale of a least-squares loss; 0 for the likelihood
  // Expected information is infinite where a probability reaches 0, which would trap a descent on that bound.
  bool observed_curvature_;
  std::size_t similarity_stages_;
  std::size_t probes_;
  std::size_t responses_;
  std::size_t inputs_;
  Vectors<V> counts_;
  Vectors<V> rows_;
  Vectors<V> scratch_;
  std::vector<std::unique_ptr<Stage<V>>> stages_;
};

template <class V>
class Objective {
 public:
  explicit Objective(const Problem& problem)
      : problem_(problem),
        size_(problem.coordinates().size()),
        inputs_(most_inputs(problem)),
        jacobian_(most_inputs(problem) * size_),
        column_(most_inputs(problem)),
        by_inputs_(most_inputs(problem)),
        block_losses_(problem.blocks().size()) {
    for (const Block& block : problem.blocks()) blocks_.emplace_back(block, problem);
    const std::vector<Term>& terms = problem.blocks().front().inputs;
    direct_ = blocks_.size() == 1 && terms.size() == size_;
    for (std::size_t p = 0; p < terms.size(); ++p) {
      direct_ = direct_ && terms[p].factor == 1 && terms[p].scale == p && !terms[p].share;
    }
  }

  void load(std::size_t lane, const double* counts) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) blocks_[b].load(lane, counts + problem_.blocks()[b].first_count);
  }

  void evaluate(const V* x, Quadratic<V>& out) {
    if (direct_) {
      blocks_.front().evaluate(x, out);
      block_losses_[0] = out.loss[0];
      return;
    }
    out.clear();
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      const std::vector<Term>& terms = problem_.blocks()[b].inputs;
      blocks_[b].evaluate(map(terms, x), by_inputs_);
      block_losses_[b] = by_inputs_.loss[0];
      chain(terms.size(), out);
    }
  }

  const Vectors<V>& block_losses() const { return block_losses_; }

  void predict(const V* x, V* log_probabilities, V* log_similarities) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      const Block& block = problem_.blocks()[b];
      const Design& design = block.formula.design;
      blocks_[b].predict(map(block.inputs, x), log_probabilities + block.first_count, log_similarities,
                         design.task == Task::recognition ? 1 : design.categories());
      log_similarities += design.probes.size();
    }
  }

 private:
  static std::size_t most_inputs(const Problem& problem) {
    std::size_t most = 0;
    for (const Block& block : problem.blocks()) most = std::max(most, block.inputs.size());
    return most;
  }

  // The inputs at x; their derivatives go into jacobian_.
  const V* map(const std::vector<Term>& terms, const V* x) {
    jacobian_.clear();
    for (std::size_t p = 0; p < terms.size(); ++p) {
      const auto& [factor, scale, share, among] = terms[p];
      V* const slopes = &jacobian_[p * size_];
      const V scaled = scale ? all<V>(factor) * x[*scale] : all<V>(factor);
      V fraction = all<V>(1);
      if (share) {
        V sum = all<V>(0);
        for (std::size_t k = 0; k < among.count; ++k) sum += x[among.first + k];
        fraction = x[*share] / sum;  // not a number if every share is zero, and then the step is refused
        for (std::size_t k = 0; k < among.count; ++k) slopes[among.first + k] = hn::Neg(scaled * fraction / sum);
        slopes[*share] += scaled / sum;
      }
      if (scale) slopes[*scale] = all<V>(factor) * fraction;
      inputs_[p] = scaled * fraction;
    }
    return inputs_.data();
  }

  void chain(std::size_t inputs, Quadratic<V>& out) {
    out.loss[0] += by_inputs_.loss[0];
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t p = 0; p < inputs; ++p) {
        out.gradient[i] += by_inputs_.gradient[p] * jacobian_[p * size_ + i];
        V sum = all<V>(0);
        for (std::size_t q = 0; q < inputs; ++q) {
          sum =
              hn::MulAdd(by_inputs_.curvature[triangle(std::max(p, q), std::min(p, q))], jacobian_[q * size_ + i], sum);
        }
        column_[p] = sum;
      }
      for (std::size_t j = 0; j <= i; ++j) {
        V sum = out.curvature[triangle(i, j)];
        for (std::size_t p = 0; p < inputs; ++p) sum = hn::MulAdd(column_[p], jacobian_[p * size_ + j], sum);
        out.curvature[triangle(i, j)] = sum;
      }
    }
    // Highway's functions can turn a non-number into a finite one, so the loss is made to inherit it.
    for (std::size_t p = 0; p < inputs; ++p) out.loss[0] += inputs_[p] * all<V>(0);
  }

  const Problem& problem_;
  std::size_t size_;
  bool direct_ = false;  // the coordinates are the inputs themselves
  std::vector<BlockObjective<V>> blocks_;
  Vectors<V> inputs_;
  Vectors<V> jacobian_;
  Vectors<V> column_;
  Quadratic<V> by_inputs_;
  Vectors<V> block_losses_;
};
