// The blocks' objectives summed, with derivatives by the coordinates.

template <class V>
class Objective {
 public:
  explicit Objective(const Problem& problem)
      : problem_(problem),
        size_(problem.coordinates().size()),
        inputs_(most_inputs(problem)),
        slopes_(most_inputs(problem) * slope_count),
        given_(most_inputs(problem) * (most_inputs(problem) + size_ + 1)),
        pulled_((size_ + 1) * (most_inputs(problem) + size_ + 1)),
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

  void evaluate(const V* x, Quadratic<V>& out, bool with_slopes = true) {
    if (direct_) {
      blocks_.front().evaluate(x, out, with_slopes);
      block_losses_[0] = out.loss[0];
      return;
    }
    out.clear();
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      const std::vector<Term>& terms = problem_.blocks()[b].inputs;
      blocks_[b].evaluate(map(terms, x), by_inputs_, with_slopes);
      block_losses_[b] = by_inputs_.loss[0];
      // The exponential can turn a non-number into a finite one, so the loss is made to inherit it.
      for (std::size_t p = 0; p < terms.size(); ++p) out.loss[0] += inputs_[p] * all<V>(0);
      out.loss[0] += by_inputs_.loss[0];
      if (with_slopes) chain(terms, out);
    }
  }

  const Vectors<V>& block_losses() const { return block_losses_; }

  void log_probabilities(const V* x, V* out) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      const Block& block = problem_.blocks()[b];
      blocks_[b].log_probabilities(direct_ ? x : map(block.inputs, x), out + block.first_count);
    }
  }

  void log_similarities(const V* x, V* out) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      const Block& block = problem_.blocks()[b];
      blocks_[b].log_similarities(direct_ ? x : map(block.inputs, x), out);
      out += block.formula.design.probes.size();
    }
  }

 private:
  static std::size_t most_inputs(const Problem& problem) {
    std::size_t most = 0;
    for (const Block& block : problem.blocks()) most = std::max(most, block.inputs.size());
    return most;
  }

  // An input depends on its scale, on its share, and equally on each of the coordinates that the share is among.
  enum Slope { by_scale, by_share, by_group, slope_count };

  // The inputs at x; their derivatives go into slopes_.
  const V* map(const std::vector<Term>& terms, const V* x) {
    V inverse_sum = all<V>(0);
    std::optional<std::size_t> summed;
    for (std::size_t p = 0; p < terms.size(); ++p) {
      const auto& [factor, scale, share, among] = terms[p];
      V* const slopes = &slopes_[p * slope_count];
      const V scaled = scale ? all<V>(factor) * x[*scale] : all<V>(factor);
      V fraction = all<V>(1);
      if (share) {
        if (std::exchange(summed, among.first) != among.first) {
          V sum = all<V>(0);
          for (std::size_t k = 0; k < among.count; ++k) sum += x[among.first + k];
          inverse_sum = all<V>(1) / sum;
        }
        fraction = x[*share] * inverse_sum;  // not a number if every share is zero, and then the step is refused
        slopes[by_share] = scaled * inverse_sum;
        slopes[by_group] = hn::Neg(slopes[by_share] * fraction);
      }
      slopes[by_scale] = all<V>(factor) * fraction;
      inputs_[p] = scaled * fraction;
    }
    return inputs_.data();
  }

  // Turns a row of `width` derivatives for each input into one for each coordinate.
  void pull_back(const std::vector<Term>& terms, const V* by_inputs, std::size_t width, V* by_coordinates) const {
    const auto add = [width](V slope, const V* from, V* to) HWY_ATTR {
      for (std::size_t i = 0; i < width; ++i) to[i] = hn::MulAdd(slope, from[i], to[i]);
    };
    V* const by_sum = by_coordinates + size_ * width;
    std::fill_n(by_coordinates, (size_ + 1) * width, all<V>(0));
    const V* slopes = slopes_.data();
    for (std::size_t p = 0; p < terms.size(); ++p, slopes += slope_count, by_inputs += width) {
      const auto& [factor, scale, share, among] = terms[p];
      if (scale) add(slopes[by_scale], by_inputs, by_coordinates + *scale * width);
      if (!share) continue;
      add(slopes[by_share], by_inputs, by_coordinates + *share * width);
      add(slopes[by_group], by_inputs, by_sum);
      if (p + 1 < terms.size() && terms[p + 1].share && terms[p + 1].among.first == among.first) continue;
      for (std::size_t k = 0; k < among.count; ++k) add(all<V>(1), by_sum, by_coordinates + (among.first + k) * width);
      std::fill_n(by_sum, width, all<V>(0));
    }
  }

  void chain(const std::vector<Term>& terms, Quadratic<V>& out) {
    const std::size_t inputs = terms.size();
    const std::size_t size = size_;
    V* const given = given_.data();
    V* const pulled = pulled_.data();
    const V* curvature = by_inputs_.curvature.data();
    for (std::size_t p = 0; p < inputs; ++p) {  // a row of the curvature, and then the gradient
      for (std::size_t q = 0; q <= p; ++q) given[p * (inputs + 1) + q] = given[q * (inputs + 1) + p] = *curvature++;
      given[p * (inputs + 1) + inputs] = by_inputs_.gradient[p];
    }
    pull_back(terms, given, inputs + 1, pulled);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t p = 0; p < inputs; ++p) given[p * size + i] = pulled[i * (inputs + 1) + p];
      out.gradient[i] += pulled[i * (inputs + 1) + inputs];
    }
    pull_back(terms, given, size, pulled);
    V* sum = out.curvature.data();
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j <= i; ++j) *sum++ += pulled[i * size + j];
    }
  }

  const Problem& problem_;
  std::size_t size_;
  bool direct_ = false;  // the coordinates are the inputs themselves
  std::vector<BlockObjective<V>> blocks_;
  Vectors<V> inputs_;
  Vectors<V> slopes_;
  Vectors<V> given_;
  Vectors<V> pulled_;
  Quadratic<V> by_inputs_;
  Vectors<V> block_losses_;
};
