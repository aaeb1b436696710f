// Damped Fisher scoring (Levenberg-Marquardt). A lane that finishes takes the next attempt at once.

template <class V>
class LaneKernel final : public Kernel {
 public:
  explicit LaneKernel(const Problem& problem)
      : problem_(problem),
        size_(problem.coordinates().size()),
        objective_(problem),
        stepper_(problem),
        point_(size_),
        trial_point_(size_),
        local_(size_),
        trial_(size_),
        state_(state_size) {}

  void descend(std::span<Attempt> attempts, const DescentOptions& options) override {
    [[maybe_unused]] const FlushTinyNumbers flush;
    std::array<Attempt*, lane_count<V>> running{};
    std::size_t next = 0;
    for (bool busy = true; busy;) {
      busy = false;
      for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
        Attempt*& attempt = running[lane];
        if (attempt != nullptr && finish(lane, *attempt, options)) attempt = nullptr;
        if (attempt == nullptr && next < attempts.size()) start(lane, *(attempt = &attempts[next++]), options);
        busy = busy || attempt != nullptr;
      }
      if (busy) advance(options);
    }
  }

  Evaluation evaluate(std::span<const double> point, std::span<const double> counts) override {
    for (std::size_t i = 0; i < size_; ++i) trial_point_[i] = all<V>(point[i]);
    objective_.load(0, counts.data());
    objective_.evaluate(trial_point_.data(), trial_);
    Evaluation result;
    for (std::size_t b = 0; b < problem_.blocks().size(); ++b)
      result.block_losses.push_back(objective_.block_losses().at(b, 0));
    for (std::size_t i = 0; i < size_; ++i) result.gradient.push_back(trial_.gradient.at(i, 0));
    return result;
  }

  Predictions predict(std::span<const double> points, std::size_t count) override {
    const std::size_t cells = problem_.count_size();
    std::size_t probes = 0;
    std::size_t responses = 0;
    for (const Block& block : problem_.blocks()) {
      probes += block.formula.design.probes.size();
      responses = std::max(responses, block.formula.design.responses());
    }
    const Vectors<V> log_probabilities(cells + chunk * responses);
    const Vectors<V> log_similarities(probes + chunk);
    Predictions result{std::vector<double>(count * cells), std::vector<double>(count * probes)};
    for (std::size_t first = 0; first < count; first += lane_count<V>) {
      const std::size_t lanes = std::min(lane_count<V>, count - first);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        for (std::size_t i = 0; i < size_; ++i) trial_point_.at(i, lane) = points[(first + lane) * size_ + i];
      }
      objective_.predict(trial_point_.data(), log_probabilities.data(), log_similarities.data());
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        copy_lane(log_probabilities, lane, cells, &result.log_probabilities[(first + lane) * cells]);
        copy_lane(log_similarities, lane, probes, &result.log_similarities[(first + lane) * probes]);
      }
    }
    return result;
  }

 private:
  enum State { damping, promised, prospect, state_size };

  static void copy_lane(const Vectors<V>& from, std::size_t lane, std::size_t count, double* to) {
    for (std::size_t i = 0; i < count; ++i) to[i] = from.at(i, lane);
  }

  void start(std::size_t lane, Attempt& attempt, const DescentOptions& options) {
    objective_.load(lane, attempt.counts);
    for (std::size_t i = 0; i < size_; ++i) point_.at(i, lane) = trial_point_.at(i, lane) = attempt.point[i];
    local_.loss.at(0, lane) = std::numeric_limits<Scalar<V>>::infinity();
    state_.at(damping, lane) = options.damping;
    state_.at(promised, lane) = 0;
    attempt.steps = 0;
  }

  bool finish(std::size_t lane, Attempt& attempt, const DescentOptions& options) {
    const double loss = local_.loss.at(0, lane);
    const double still_to_gain = state_.at(prospect, lane);
    ++attempt.steps;
    if (still_to_gain < options.tolerance) {
      attempt.stop = Attempt::Stop::converged;
    } else if (attempt.steps > 1 && loss - options.patience * still_to_gain > attempt.rival) {
      attempt.stop = Attempt::Stop::outclassed;
    } else if (attempt.steps >= options.max_steps) {
      attempt.stop = Attempt::Stop::out_of_steps;
    } else {
      return false;
    }
    attempt.loss = loss;
    copy_lane(point_, lane, size_, attempt.point);
    return true;
  }

  static void take(Mask<V> lanes, const Vectors<V>& from, const Vectors<V>& to, std::size_t count) {
    const V* const source = from.data();
    V* const target = to.data();
    for (std::size_t i = 0; i < count; ++i) target[i] = hn::IfThenElse(lanes, source[i], target[i]);
  }

  void advance(const DescentOptions& options) {
    objective_.evaluate(trial_point_.data(), trial_);
    const V gain = local_.loss[0] - trial_.loss[0];
    const Mask<V> better = gain > all<V>(0);
    take(better, trial_point_, point_, size_);
    take(better, trial_.loss, local_.loss, 1);
    take(better, trial_.gradient, local_.gradient, size_);
    take(better, trial_.curvature, local_.curvature, triangle(size_));

    const Mask<V> first = gain == all<V>(std::numeric_limits<Scalar<V>>::infinity());
    const Mask<V> good = hn::And(better, gain > state_[promised] * all<V>(0.5));
    const Mask<V> fair = hn::And(better, gain > state_[promised] * all<V>(0.2));
    V factor = hn::IfThenElse(better, all<V>(2), all<V>(8.0));
    factor = hn::IfThenElse(fair, all<V>(1), factor);
    factor = hn::IfThenElse(good, all<V>(0.25), factor);
    factor = hn::IfThenElse(first, all<V>(1), factor);
    V next_damping = state_[damping] * factor;
    next_damping = hn::IfThenElse(better, next_damping, hn::Max(next_damping, state_[promised] * all<V>(0.1)));
    state_[damping] = hn::Min(hn::Max(next_damping, all<V>(1e-10)), all<V>(1e12));

    const V promise =
        stepper_.propose(point_.data(), local_, state_[damping], options.offsets_only, trial_point_.data());
    state_[promised] = promise;
    // While steps go well, a small promise may only mean that the damping has yet to fall.
    const V held_back = hn::Sqrt(hn::Abs(promise) * state_[damping]) * all<V>(0.3);
    state_[prospect] = hn::Abs(promise) + hn::IfThenElseZero(good, held_back);
  }

  const Problem& problem_;
  std::size_t size_;
  Objective<V> objective_;
  BoundedStep<V> stepper_;
  Vectors<V> point_;
  Vectors<V> trial_point_;
  Quadratic<V> local_;  // at point_
  Quadratic<V> trial_;
  Vectors<V> state_;
};
