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
        state_(state_size),
        step_(size_),
        change_(size_),
        predicted_(padded_cells(problem)) {}

  void descend(AttemptQueue& queue) override {
    [[maybe_unused]] const FlushTinyNumbers flush;
    std::array<Attempt*, lane_count<V>> running{};
    loaded_.fill(nullptr);
    for (;;) {
      for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
        if (running[lane] == nullptr) running[lane] = start_next(lane, queue);
      }
      if (std::ranges::count(running, nullptr) == std::ssize(running)) return;
      advance();
      for (std::size_t lane = 0; lane < lane_count<V>; ++lane) {
        if (running[lane] == nullptr || !finish(lane, *running[lane])) continue;
        queue.ended(*running[lane]);
        running[lane] = start_next(lane, queue);
      }
    }
  }

  std::vector<double> weigh(std::span<Attempt> attempts) override {
    [[maybe_unused]] const FlushTinyNumbers flush;
    const std::size_t blocks = problem_.blocks().size();
    loaded_.fill(nullptr);
    std::vector<double> block_losses(attempts.size() * blocks);
    for (std::size_t first = 0; first < attempts.size(); first += lane_count<V>) {
      const std::size_t lanes = std::min(lane_count<V>, attempts.size() - first);
      for (std::size_t lane = 0; lane < lanes; ++lane) start(lane, attempts[first + lane]);
      objective_.evaluate(trial_point_.data(), trial_, false);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        attempts[first + lane].loss = trial_.loss.at(0, lane);
        copy_lane(objective_.block_losses(), lane, blocks, &block_losses[(first + lane) * blocks]);
      }
    }
    return block_losses;
  }

  std::vector<double> gradient(std::span<const double> point, std::span<const double> counts) override {
    load_points(point, 1);
    objective_.load(0, counts.data());
    objective_.evaluate(trial_point_.data(), trial_);
    std::vector<double> slopes(size_);
    copy_lane(trial_.gradient, 0, size_, slopes.data());
    return slopes;
  }

  std::vector<double> log_probabilities(std::span<const double> points, std::size_t count) override {
    [[maybe_unused]] const FlushTinyNumbers flush;
    const std::size_t cells = problem_.count_size();
    std::vector<double> logs(count * cells);
    for (std::size_t first = 0; first < count; first += lane_count<V>) {
      const std::size_t lanes = load_points(points.subspan(first * size_), count - first);
      objective_.log_probabilities(trial_point_.data(), predicted_.data());
      for (std::size_t lane = 0; lane < lanes; ++lane)
        copy_lane(predicted_, lane, cells, &logs[(first + lane) * cells]);
    }
    return logs;
  }

  std::vector<double> log_similarities(std::span<const double> point) override {
    [[maybe_unused]] const FlushTinyNumbers flush;
    std::size_t probes = 0;
    for (const Block& block : problem_.blocks()) probes += block.formula.design.probes.size();
    load_points(point, 1);
    objective_.log_similarities(trial_point_.data(), predicted_.data());
    std::vector<double> logs(probes);
    copy_lane(predicted_, 0, probes, logs.data());
    return logs;
  }

  void tabulate(std::span<const double> points, std::size_t count, std::span<float> out) override {
    [[maybe_unused]] const FlushTinyNumbers flush;
    for (std::size_t first = 0; first < count; first += lane_count<V>) {
      const std::size_t lanes = load_points(points.subspan(first * size_), count - first);
      objective_.log_probabilities(trial_point_.data(), predicted_.data());
      for (std::size_t cell = 0; cell < problem_.count_size(); ++cell)
        std::copy_n(&predicted_.at(cell, 0), lanes, &out[cell * count + first]);
    }
  }

 private:
  enum State { damping, promised, prospect, went_well, offsets_only, memory, state_size };

  // With room for a whole last chunk.
  static std::size_t padded_cells(const Problem& problem) {
    std::size_t responses = 0;
    for (const Block& block : problem.blocks()) responses = std::max(responses, block.formula.design.responses());
    return problem.count_size() + chunk * responses;
  }

  // Returns how many lanes it filled.
  std::size_t load_points(std::span<const double> points, std::size_t count) {
    const std::size_t lanes = std::min(lane_count<V>, count);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (std::size_t i = 0; i < size_; ++i) trial_point_.at(i, lane) = points[lane * size_ + i];
    }
    return lanes;
  }

  static void copy_lane(const Vectors<V>& from, std::size_t lane, std::size_t count, double* to) {
    for (std::size_t i = 0; i < count; ++i) to[i] = from.at(i, lane);
  }

  Attempt* start_next(std::size_t lane, AttemptQueue& queue) {
    Attempt* const attempt = queue.next();
    if (attempt != nullptr) start(lane, *attempt);
    return attempt;
  }

  void start(std::size_t lane, Attempt& attempt) {
    if (std::exchange(loaded_[lane], attempt.counts) != attempt.counts) objective_.load(lane, attempt.counts);
    for (std::size_t i = 0; i < size_; ++i) point_.at(i, lane) = trial_point_.at(i, lane) = attempt.point[i];
    local_.loss.at(0, lane) = std::numeric_limits<Scalar<V>>::infinity();
    state_.at(damping, lane) = attempt.options->damping;
    state_.at(offsets_only, lane) = attempt.options->offsets_only ? 1 : 0;
    state_.at(memory, lane) = attempt.options->memory.value_or(-1);
    state_.at(promised, lane) = 0;
    attempt.steps = 0;
  }

  bool finish(std::size_t lane, Attempt& attempt) {
    const DescentOptions& options = *attempt.options;
    const double loss = local_.loss.at(0, lane);
    const double still_to_gain = state_.at(prospect, lane);
    ++attempt.steps;
    // A start without a loss has no slopes either, and the lane still holds those of its last attempt.
    if (still_to_gain < options.tolerance || std::isinf(loss)) {
      attempt.stop = Attempt::Stop::converged;
    } else if (attempt.steps > 1 && loss - options.patience * still_to_gain > attempt.rival) {
      attempt.stop = Attempt::Stop::outclassed;
    } else if (attempt.steps >= options.max_steps) {
      attempt.stop = Attempt::Stop::out_of_steps;
    } else {
      return false;
    }
    attempt.loss = loss;
    const bool last_step =
        options.to_be_continued && attempt.stop == Attempt::Stop::converged && state_.at(went_well, lane) != 0;
    copy_lane(last_step ? trial_point_ : point_, lane, size_, attempt.point);
    return true;
  }

  static void take(Mask<V> lanes, const Vectors<V>& from, const Vectors<V>& to, std::size_t count) {
    const V* const source = from.data();
    V* const target = to.data();
    for (std::size_t i = 0; i < count; ++i) target[i] = hn::IfThenElse(lanes, source[i], target[i]);
  }

  // The fall in loss. Where rounding hides it, the mean of the slopes at the step's two ends still gives it.
  V gain_from_step() {
    V by_slopes = all<V>(0);
    for (std::size_t i = 0; i < size_; ++i) {
      step_[i] = trial_point_[i] - point_[i];
      by_slopes = hn::MulAdd(local_.gradient[i] + trial_.gradient[i], step_[i], by_slopes);
    }
    by_slopes *= all<V>(-0.5);
    const V measured = local_.loss[0] - trial_.loss[0];
    const V rounding = trial_.loss[0] * all<V>(8 * std::numeric_limits<Scalar<V>>::epsilon());
    return hn::IfThenElse(hn::Abs(by_slopes - measured) < rounding, by_slopes, measured);
  }

  // Moves the lanes whose trial point is better to it. `first` are those that have only now begun.
  void accept(Mask<V> better, Mask<V> first) {
    take(better, trial_point_, point_, size_);
    take(better, trial_.loss, local_.loss, 1);
    const Mask<V> corrected = hn::AndNot(first, state_[memory] >= all<V>(0));
    if (!any<V>(corrected)) {
      take(better, trial_.gradient, local_.gradient, size_);
      return take(better, trial_.curvature, local_.curvature, triangle(size_));
    }
    for (std::size_t i = 0; i < size_; ++i) change_[i] = trial_.gradient[i] - local_.gradient[i];
    take(better, trial_.gradient, local_.gradient, size_);
    const V kept = state_[memory];
    const V* fresh = trial_.curvature.data();
    for (V& old : std::span(local_.curvature.data(), triangle(size_))) {
      old = hn::IfThenElse(better, hn::IfThenElse(corrected, hn::MulAdd(kept, old - *fresh, *fresh), *fresh), old);
      ++fresh;
    }
    correct_curvature(corrected, size_, step_.data(), change_.data(), trial_.gradient.data(), local_.curvature.data());
  }

  void advance() {
    objective_.evaluate(trial_point_.data(), trial_);
    const V gain = gain_from_step();
    const Mask<V> better = gain > all<V>(0);
    const Mask<V> first = gain == all<V>(std::numeric_limits<Scalar<V>>::infinity());
    accept(better, first);

    const Mask<V> good = hn::And(better, gain > state_[promised] * all<V>(0.5));
    const Mask<V> fair = hn::And(better, gain > state_[promised] * all<V>(0.2));
    V factor = hn::IfThenElse(better, all<V>(2), all<V>(3));
    factor = hn::IfThenElse(fair, all<V>(1), factor);
    factor = hn::IfThenElse(good, all<V>(0.38), factor);
    factor = hn::IfThenElse(first, all<V>(1), factor);
    V next_damping = state_[damping] * factor;
    next_damping = hn::IfThenElse(better, next_damping, hn::Max(next_damping, state_[promised] * all<V>(0.1)));
    state_[damping] = hn::Min(hn::Max(next_damping, all<V>(1e-10)), all<V>(1e12));

    const V promise =
        stepper_.propose(point_.data(), local_, state_[damping], state_[offsets_only] > all<V>(0), trial_point_.data());
    state_[promised] = promise;
    // While steps go well, a small promise may only mean that the damping has yet to fall.
    const V held_back = hn::Sqrt(hn::Abs(promise) * state_[damping]) * all<V>(0.2);
    state_[went_well] = hn::IfThenElseZero(good, all<V>(1));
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
  std::array<const double*, lane_count<V>> loaded_{};  // the counts that each lane holds
  Vectors<V> state_;
  Vectors<V> step_;
  Vectors<V> change_;
  Vectors<V> predicted_;
};
