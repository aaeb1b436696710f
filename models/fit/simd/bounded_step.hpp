// The minimum of a damped quadratic within the bounds, one problem to a lane.

template <class V>
class BoundedStep {
 public:
  explicit BoundedStep(const Problem& problem)
      : problem_(problem),
        size_(problem.coordinates().size()),
        budgeted_(problem.attention_budget() ? problem.attention_size() : 0),
        scale_(std::ranges::find(problem.coordinates(), Kind::scale, &Coordinate::kind) -
               problem.coordinates().begin()),
        low_(size_),
        high_(size_),
        free_(size_),
        step_(size_),
        solution_(size_),
        pull_(size_),
        diagonal_(size_),
        inverse_pivots_(size_),
        scaled_(size_),
        factor_(triangle(size_)) {
    for (std::size_t i = 0; i < size_; ++i) {
      low_[i] = all<V>(problem.coordinates()[i].low);
      high_[i] = all<V>(problem.coordinates()[i].high);
    }
  }

  // Writes the next point, and returns the fall in loss that the undamped quadratic promises there.
  V propose(const V* x, const Quadratic<V>& local, V damping, Mask<V> offsets_only, V* next) {
    begin(x, local, damping, offsets_only);
    factorise(local.curvature.data());
    solve_free(x, local, false);
    // Coordinates that would cross a bound are held there, and the others solved again.
    if (hold_crossers(x)) {
      factorise(local.curvature.data());
      solve_free(x, local, true);
    }
    for (std::size_t i = 0; i < size_; ++i) next[i] = hn::Min(hn::Max(x[i] + step_[i], low_[i]), high_[i]);
    keep_to_budget(next);
    const V promised = promise(x, local, next);
    if (scale_ < size_) follow_valley(x, next);
    return promised;
  }

 private:
  void begin(const V* x, const Quadratic<V>& local, V damping, Mask<V> offsets_only) {
    const V rounding = all<V>(1 + 30 * std::numeric_limits<Scalar<V>>::epsilon());
    V budget_price = all<V>(0);
    if (budgeted_ > 0) {
      // With the budget spent, a coordinate at zero may rise only if it is a better use of it than the others.
      V spent = all<V>(0);
      V worth = all<V>(0);
      for (std::size_t i = 0; i < budgeted_; ++i) {
        spent += x[i];
        worth = hn::NegMulAdd(x[i], local.gradient[i], worth);
      }
      const V budget = all<V>(*problem_.attention_budget());
      budget_price = hn::IfThenElseZero(spent > budget * all<V>(0.99999), hn::Max(worth / budget, all<V>(0)));
    }
    // A scale multiplies much of what the attention does.
    const V attention_unit = scale_ < size_ && budgeted_ > 0
                                 ? exp_of(log_of(hn::Min(hn::Max(x[scale_], all<V>(1e-3)), all<V>(10))) * all<V>(-0.75))
                                 : all<V>(1);
    for (std::size_t i = 0; i < size_; ++i) {
      const V slope = i < budgeted_ ? local.gradient[i] + budget_price : local.gradient[i];
      const Mask<V> held =
          hn::Or(hn::And(x[i] <= low_[i], slope >= all<V>(0)), hn::And(x[i] >= high_[i], slope < all<V>(0)));
      const Kind kind = problem_.coordinates()[i].kind;
      const V free = hn::IfThenZeroElse(held, all<V>(kind == Kind::discrete ? 0 : 1));
      free_[i] = kind == Kind::offset ? free : hn::IfThenZeroElse(offsets_only, free);
      step_[i] = all<V>(0);
      // Damping is relative to a coordinate's size, so that large ones move by large amounts.
      const V unit = all<V>(problem_.coordinates()[i].unit);
      const V reach = hn::Abs(x[i]) + (i < budgeted_ ? unit * attention_unit : unit);
      diagonal_[i] = hn::MulAdd(local.curvature[triangle(i, i)], rounding, damping / (reach * reach));
    }
  }

  // L D L', with a zero inverse pivot for each held coordinate, which takes it out of the system.
  void factorise(const V* curvature) {
    V* const factor = factor_.data();
    V* const scaled = scaled_.data();
    V* const inverse_pivots = inverse_pivots_.data();
    const V* const diagonal = diagonal_.data();
    const V* const free = free_.data();
    const std::size_t size = size_;
    for (std::size_t j = 0; j < size; ++j) {
      V* const row = factor + triangle(j);
      V pivot = diagonal[j];
      for (std::size_t k = 0; k < j; ++k) {
        scaled[k] = row[k] * inverse_pivots[k];
        pivot = hn::NegMulAdd(row[k], scaled[k], pivot);
        row[k] = scaled[k];
      }
      inverse_pivots[j] = free[j] / hn::Max(pivot, diagonal[j] * all<V>(std::numeric_limits<Scalar<V>>::epsilon()));
      for (std::size_t i = j + 1; i < size; ++i) {
        V* const below = factor + triangle(i);
        V sum = curvature[triangle(i, j)];
        for (std::size_t k = 0; k < j; ++k) sum = hn::NegMulAdd(below[k], scaled[k], sum);
        below[j] = sum;
      }
    }
  }

  void substitute(V* values) const {
    const V* const factor = factor_.data();
    const V* const inverse_pivots = inverse_pivots_.data();
    const std::size_t size = size_;
    for (std::size_t i = 1; i < size; ++i) {
      V sum = values[i];
      for (std::size_t k = 0; k < i; ++k) sum = hn::NegMulAdd(factor[triangle(i, k)], values[k], sum);
      values[i] = sum;
    }
    for (std::size_t i = 0; i < size; ++i) values[i] *= inverse_pivots[i];
    for (std::size_t i = size; i-- > 1;) {
      const V value = values[i];
      for (std::size_t k = 0; k < i; ++k) values[k] = hn::NegMulAdd(factor[triangle(i, k)], value, values[k]);
    }
  }

  void solve_free(const V* x, const Quadratic<V>& local, bool some_have_moved) {
    V* const solution = solution_.data();
    V* const step = step_.data();
    const V* const free = free_.data();
    const V* curvature = local.curvature.data();
    const std::size_t size = size_;
    for (std::size_t i = 0; i < size; ++i, curvature += i) {
      step[i] = hn::NegMulAdd(step[i], free[i], step[i]);
      V sum = hn::Neg(local.gradient[i]);
      for (std::size_t k = 0; some_have_moved && k < i; ++k) {
        sum = hn::NegMulAdd(curvature[k], step[k], sum);
        solution[k] = hn::NegMulAdd(curvature[k], step[i], solution[k]);
      }
      solution[i] = sum;
    }
    substitute(solution);
    for (std::size_t i = 0; i < size; ++i) step[i] += solution[i];
    if (budgeted_ > 0) respect_budget(x);
  }

  // Where the step overspends, takes the best one along the budget's edge instead.
  void respect_budget(const V* x) {
    V excess = all<V>(-*problem_.attention_budget());
    for (std::size_t i = 0; i < budgeted_; ++i) excess += x[i] + step_[i];
    if (!any<V>(excess > all<V>(0))) return;
    for (std::size_t i = 0; i < size_; ++i) pull_[i] = all<V>(i < budgeted_ ? 1 : 0);
    substitute(pull_.data());
    V give = all<V>(0);
    for (std::size_t i = 0; i < budgeted_; ++i) give += pull_[i];
    const Mask<V> over = hn::And(excess > all<V>(0), give > all<V>(0));
    for (std::size_t i = 0; i < size_; ++i) step_[i] -= hn::IfThenElseZero(over, excess / give * pull_[i]);
  }

  bool hold_crossers(const V* x) {
    V crossed = all<V>(0);
    for (std::size_t i = 0; i < size_; ++i) {
      const V allowed = hn::Min(hn::Max(step_[i], low_[i] - x[i]), high_[i] - x[i]);
      const Mask<V> inside = allowed == step_[i];
      free_[i] = hn::IfThenElseZero(inside, free_[i]);
      crossed = hn::IfThenElse(inside, crossed, all<V>(1));
      step_[i] = allowed;
    }
    return any<V>(crossed > all<V>(0));
  }

  void keep_to_budget(V* next) const {
    if (budgeted_ == 0) return;
    V spent = all<V>(0);
    for (std::size_t i = 0; i < budgeted_; ++i) spent += next[i];
    const V budget = all<V>(*problem_.attention_budget());
    const V shrink = budget / hn::Max(spent, budget);
    for (std::size_t i = 0; i < budgeted_; ++i) next[i] *= shrink;
  }

  // A scale and the attention largely trade off, so the floor of their valley is a curve along which their product is
  // constant. Making the step a straight line in that product follows it many times faster.
  void follow_valley(const V* x, V* next) const {
    const V ratio = hn::Min(x[scale_] / hn::Max(next[scale_], all<V>(1e-9)), all<V>(4));
    for (std::size_t i = 0; i < budgeted_; ++i) {
      next[i] = hn::IfThenElseZero(next[i] > all<V>(0), hn::Max(hn::MulAdd(step_[i], ratio, x[i]), all<V>(0)));
    }
    keep_to_budget(next);
  }

  V promise(const V* x, const Quadratic<V>& local, const V* next) {
    V* const step = step_.data();
    const V* curvature = local.curvature.data();
    V change = all<V>(0);
    for (std::size_t i = 0, size = size_; i < size; ++i, curvature += i) {
      step[i] = next[i] - x[i];
      V slope = hn::MulAdd(curvature[i] * all<V>(0.5), step[i], local.gradient[i]);
      for (std::size_t k = 0; k < i; ++k) slope = hn::MulAdd(curvature[k], step[k], slope);
      change = hn::MulAdd(slope, step[i], change);
    }
    return hn::Neg(change);
  }

  const Problem& problem_;
  std::size_t size_;
  std::size_t budgeted_;  // the first coordinates, whose sum is bounded
  std::size_t scale_;     // size_ if there is none
  Vectors<V> low_;
  Vectors<V> high_;
  Vectors<V> free_;  // 1, or 0 for a held coordinate
  Vectors<V> step_;
  Vectors<V> solution_;
  Vectors<V> pull_;
  Vectors<V> diagonal_;
  Vectors<V> inverse_pivots_;
  Vectors<V> scaled_;
  Vectors<V> factor_;
};
