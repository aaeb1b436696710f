// The blocks' objectives summed, with derivatives by the coordinates.

template <class V>
class Objective {
 public:
  explicit Objective(const Problem& problem)
      : problem_(problem),
        size_(problem.coordinates().size()),
        inputs_(most_inputs(problem)),
        slopes_(most_inputs(problem) * slope_count),
        row_(std::max(most_inputs(problem), size_)),
        by_inputs_(most_inputs(problem)),
        block_losses_(problem.blocks().size()) {
    for (const Block& block : problem.blocks()) {
      blocks_.emplace_back(block, problem);
      links_.push_back(links_of(block.inputs));
      for (const Term& term : block.inputs) {
        if (term.share && std::ranges::count(groups_, term.among.first, &CoordinateRange::first) == 0)
          groups_.push_back(term.among);
      }
    }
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
      if (with_slopes) add_block_slopes(links_[b], terms.size(), out);
    }
    for (std::size_t g = 0; with_slopes && g < groups_.size(); ++g) undo_fractions(groups_[g], x, out);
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

  // An input depends on its scale, and on the fraction that its share is of its group.
  enum Slope { by_scale, by_fraction, slope_count };
  struct Link {
    std::size_t coordinate;
    std::size_t input;
    std::size_t slope;  // its place in slopes_
  };

  // In the order of the coordinates.
  static std::vector<Link> links_of(const std::vector<Term>& terms) {
    std::vector<Link> links;
    for (std::size_t p = 0; p < terms.size(); ++p) {
      if (terms[p].scale) links.push_back({*terms[p].scale, p, p * slope_count + by_scale});
      if (terms[p].share) links.push_back({*terms[p].share, p, p * slope_count + by_fraction});
    }
    std::ranges::stable_sort(links, {}, &Link::coordinate);
    return links;
  }

  static V inverse_sum_of(CoordinateRange group, const V* x) {
    V sum = all<V>(0);
    for (std::size_t k = 0; k < group.count; ++k) sum += x[group.first + k];
    return all<V>(1) / sum;
  }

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
        if (std::exchange(summed, among.first) != among.first) inverse_sum = inverse_sum_of(among, x);
        fraction = x[*share] * inverse_sum;  // not a number if every share is zero, and then the step is refused
      }
      slopes[by_fraction] = scaled;
      slopes[by_scale] = all<V>(factor) * fraction;
      inputs_[p] = scaled * fraction;
    }
    return inputs_.data();
  }

  // Adds the derivatives of the block just evaluated, by the scales and the fractions.
  void add_block_slopes(std::span<const Link> links, std::size_t inputs, Quadratic<V>& out) {
    const V* const slopes = slopes_.data();
    const V* const curvature = by_inputs_.curvature.data();
    V* const row = row_.data();  // of the curvature: by one coordinate, and each input
    for (std::size_t index = 0; index < links.size(); ++index) {
      const auto [coordinate, input, place] = links[index];
      const V slope = slopes[place];
      const bool adds = index > 0 && links[index - 1].coordinate == coordinate;
      for (std::size_t q = 0; q < inputs; ++q)
        row[q] = hn::MulAdd(slope, curvature[either_way(input, q)], adds ? row[q] : all<V>(0));
      out.gradient[coordinate] += slope * by_inputs_.gradient[input];
      if (index + 1 < links.size() && links[index + 1].coordinate == coordinate) continue;
      V* const sums = &out.curvature[triangle(coordinate)];
      for (const Link& other : links.first(index + 1))
        sums[other.coordinate] = hn::MulAdd(slopes[other.slope], row[other.input], sums[other.coordinate]);
    }
  }

  // Turns derivatives by a group's fractions into derivatives by its shares, each of which moves every fraction.
  void undo_fractions(CoordinateRange group, const V* x, Quadratic<V>& out) {
    const std::size_t end = group.first + group.count;
    const V inverse_sum = inverse_sum_of(group, x);
    V* const curvature = out.curvature.data();
    V* const means = row_.data();  // of each row of the curvature, weighted by the fractions
    for (std::size_t i = 0; i < size_; ++i) {
      V sum = all<V>(0);
      for (std::size_t k = group.first; k < end; ++k) sum = hn::MulAdd(x[k], curvature[either_way(i, k)], sum);
      means[i] = sum * inverse_sum;
    }
    V mean_of_means = all<V>(0);
    V mean_slope = all<V>(0);
    for (std::size_t k = group.first; k < end; ++k) {
      mean_of_means = hn::MulAdd(x[k] * inverse_sum, means[k], mean_of_means);
      mean_slope = hn::MulAdd(x[k] * inverse_sum, out.gradient[k], mean_slope);
    }
    const auto centre = [inverse_sum](V& value, V mean) HWY_ATTR { value = (value - mean) * inverse_sum; };
    for (std::size_t k = group.first; k < end; ++k) {
      centre(out.gradient[k], mean_slope);
      V* const own = curvature + triangle(k);
      for (std::size_t i = 0; i < group.first; ++i) centre(own[i], means[i]);
      for (std::size_t i = end; i < size_; ++i) centre(curvature[triangle(i, k)], means[i]);
      for (std::size_t i = group.first; i <= k; ++i)
        own[i] = ((own[i] - means[i]) - (means[k] - mean_of_means)) * (inverse_sum * inverse_sum);
    }
  }

  static constexpr std::size_t either_way(std::size_t i, std::size_t j) {
    return triangle(std::max(i, j), std::min(i, j));
  }

  const Problem& problem_;
  std::size_t size_;
  bool direct_ = false;  // the coordinates are the inputs themselves
  std::vector<BlockObjective<V>> blocks_;
  std::vector<std::vector<Link>> links_;  // by block
  std::vector<CoordinateRange> groups_;   // of shares
  Vectors<V> inputs_;
  Vectors<V> slopes_;
  Vectors<V> row_;
  Quadratic<V> by_inputs_;
  Vectors<V> block_losses_;
};
