// Included by learners.cpp once for each instruction set. learning/lane_learner.hpp says what the members do.

// docs/models.md lists what the paper leaves open, and how it is settled here.
class Sustain {
 public:
  static Component component() {
    return {.name = "sustain",
            .meaning = "Groups the items into clusters, and starts a new one after each error",
            .source = "Love, Medin & Gureckis (2004)"};
  }

  static std::vector<Parameter> parameters(std::size_t /*items*/) {
    using enum Parameter::Kind;
    return {{"focus", "r: how much the best-tuned features dominate", scale, 0, 30, 1, 10, log_logistic(4, 0.7, 30)},
            {"competition", "beta: how far the winning cluster silences the rest", scale, 0, 30, 1, 4,
             log_logistic(2, 0.7, 30)},
            {"consistency", "d: how strongly the outputs decide the answer", scale, 0, 100, 4, 17,
             log_logistic(8, 0.6, 100)},
            {"rate", "eta: how fast everything is learnt", rate, 0, 1, 0.03, 0.15, log_logistic(0.07, 0.8, 1)}};
  }
  static constexpr std::size_t response_scale = 2;

  explicit Sustain(const Sequence& sequence)
      : sequence_(sequence),
        features_(sequence.features),
        width_(features_ + sequence.categories + 1),
        clusters_((sequence.showings.size() + 1) * width_),
        activations_(sequence.showings.size() + 1),
        tunings_(features_),
        attention_(features_),
        item_(features_),
        changed_(width_),
        contest_(contest_size) {}

  void start(const Doubles* values) {
    values_ = values;
    most_ = 0;
    contest_.clear();
    for (std::size_t k = 0; k < features_; ++k) tunings_[k] = all<Doubles>(1);
  }

  void see(std::size_t item, Doubles* outputs) {
    for (std::size_t k = 0; k < features_; ++k) item_[k] = all<Doubles>(sequence_.items[item][k]);
    share_out_attention();
    find_winner();
    const Doubles log_best = log_of(contest_[best]);
    Doubles rivals = all<Doubles>(0);
    for (std::size_t j = 0; j < most_; ++j) {
      const Doubles behind = hn::Max(log_best - log_of(activations_[j]), all<Doubles>(0));
      rivals += hn::IfThenElseZero(all<Doubles>(j) < contest_[count], decay_of(values_[competition] * behind));
    }
    contest_[strength] = rivals;
    contest_[output] = hn::IfThenElseZero(rivals > all<Doubles>(0), contest_[best] / rivals);
    for (std::size_t category = 0; category < sequence_.categories; ++category)
      outputs[category] = of_cluster(contest_[winner], features_ + category) * contest_[output];
  }

  Doubles learn(std::size_t named, const Doubles* outputs) {
    Mask<Doubles> wrong = outputs[named] < outputs[named];
    for (std::size_t category = 0; category < sequence_.categories; ++category) {
      if (category != named) wrong = hn::Or(wrong, outputs[category] >= outputs[named]);
    }
    if (any<Doubles>(wrong)) recruit(wrong, named);
    const Doubles eta = values_[learning_rate];
    const Doubles taught = contest_[winner];
    for (std::size_t k = 0; k < features_; ++k) {
      const Doubles place = of_cluster(taught, k);
      const Doubles reach = tunings_[k] * hn::Abs(item_[k] - place);
      changed_[k] = hn::MulAdd(eta, item_[k] - place, place);
      tunings_[k] += eta * decay_of(reach) * (all<Doubles>(1) - reach);
    }
    for (std::size_t category = 0; category < sequence_.categories; ++category) {
      changed_[features_ + category] = of_cluster(taught, features_ + category) +
                                       eta * humble_error(outputs[category], category == named, 0) * contest_[output];
    }
    set_cluster(taught);
    return humble_error(outputs[named], true, 0);
  }

  [[nodiscard]] LearningState state() const {
    LearningState state{.attention = attention_shares(attention_, features_), .clusters = contest_.at(count, 0)};
    if (state.clusters == 0) return state;
    state.winning_cluster = contest_.at(winner, 0) + 1;
    // Every cluster's output before the winner takes all (Love & Gureckis, 2007).
    for (std::size_t j = 0; j < *state.clusters; ++j) {
      const double own = activations_.at(j, 0);
      state.recognition +=
          own * std::pow(own / contest_.at(best, 0), hn::GetLane(values_[competition])) / contest_.at(strength, 0);
    }
    return state;
  }

 private:
  static constexpr std::size_t focus = 0;
  static constexpr std::size_t competition = 1;
  static constexpr std::size_t learning_rate = 3;
  // Activations closer than this are equal but for rounding, and the earlier cluster wins.
  static constexpr double tie = 1 + 1e-15;
  // How many clusters there are; the one that won; its activation; the sum of (each activation over that) to the power
  // of the competition; and the winner's output.
  enum Contest : std::size_t { count, winner, best, strength, output, contest_size };

  [[nodiscard]] HWY_INLINE auto places_of(Doubles cluster) const {
    const hn::ScalableTag<std::int64_t> whole;
    return hn::ConvertTo(whole, cluster * all<Doubles>(width_ * lane_count<Doubles>)) + hn::Iota(whole, 0);
  }
  // Each lane has a cluster of its own.
  [[nodiscard]] HWY_INLINE Doubles of_cluster(Doubles cluster, std::size_t part) const {
    return hn::GatherIndex(hn::DFromV<Doubles>(), &clusters_.at(part, 0), places_of(cluster));
  }
  // To `changed_`, but for its category. Blending whole vectors is quicker than scattering their lanes.
  HWY_INLINE void set_cluster(Doubles cluster) {
    const std::size_t width = width_;
    const Doubles* const changed = changed_.data();
    Mask<Doubles> left = cluster == cluster;
    while (any<Doubles>(left)) {
      const double one = hn::ExtractLane(cluster, hn::FindFirstTrue(hn::DFromV<Doubles>(), left));
      const auto same = cluster == all<Doubles>(one);
      Doubles* const parts = &clusters_[static_cast<std::size_t>(one) * width];
      for (std::size_t part = 0; part + 1 < width; ++part)
        parts[part] = hn::IfThenElse(same, changed[part], parts[part]);
      left = hn::AndNot(same, left);
    }
  }

  void share_out_attention() {
    Doubles highest = all<Doubles>(-HUGE_VAL);
    for (std::size_t k = 0; k < features_; ++k) highest = hn::Max(highest, attention_[k] = log_of(tunings_[k]));
    Doubles sum = all<Doubles>(0);
    for (std::size_t k = 0; k < features_; ++k)
      sum += attention_[k] = decay_of(values_[focus] * (highest - attention_[k]));
    const Doubles share = all<Doubles>(1) / sum;
    for (std::size_t k = 0; k < features_; ++k) attention_[k] *= share;
  }

  // A few clusters at once, so that none waits for another.
  template <std::size_t... j>
  HWY_INLINE void activate(std::size_t first, std::index_sequence<j...> /*clusters*/) {
    std::array<Doubles, sizeof...(j)> sums{all<Doubles>(0 * j + 1e-305)...};
    const Doubles* const places = &clusters_[first * width_];
    for (std::size_t k = 0; k < features_; ++k)
      ((sums[j] =
            hn::MulAdd(attention_[k], decay_of(tunings_[k] * hn::Abs(item_[k] - places[j * width_ + k])), sums[j])),
       ...);
    ((activations_[first + j] = sums[j]), ...);
  }

  void find_winner() {
    std::size_t done = 0;
    for (; done + 3 <= most_; done += 3) activate(done, std::make_index_sequence<3>());
    for (; done < most_; ++done) activate(done, std::make_index_sequence<1>());
    Doubles highest = all<Doubles>(1e-306);
    Doubles first = all<Doubles>(0);
    for (std::size_t j = 0; j < most_; ++j) {
      const auto wins = hn::And(all<Doubles>(j) < contest_[count], activations_[j] > highest * all<Doubles>(tie));
      highest = hn::IfThenElse(wins, activations_[j], highest);
      first = hn::IfThenElse(wins, all<Doubles>(j), first);
    }
    contest_[best] = highest;
    contest_[winner] = first;
  }

  // Where the model was wrong, the item gets a cluster of its own, unless it has exactly that already.
  void recruit(Mask<Doubles> wrong, std::size_t named) {
    Mask<Doubles> lacking = wrong;
    for (std::size_t j = 0; j < most_; ++j) {
      const Doubles* const cluster = &clusters_[j * width_];
      auto same =
          hn::And(hn::And(lacking, all<Doubles>(j) < contest_[count]), cluster[width_ - 1] == all<Doubles>(named));
      for (std::size_t k = 0; k < features_; ++k) same = hn::And(same, cluster[k] == item_[k]);
      contest_[output] = hn::IfThenZeroElse(hn::AndNot(contest_[winner] == all<Doubles>(j), same), contest_[output]);
      contest_[winner] = hn::IfThenElse(same, all<Doubles>(j), contest_[winner]);
      lacking = hn::AndNot(same, lacking);
    }
    if (!any<Doubles>(lacking)) return;
    // Every lane fills in its next cluster, and only those that lack one count it.
    for (std::size_t part = 0; part + 1 < width_; ++part)
      changed_[part] = part < features_ ? item_[part] : all<Doubles>(0);
    set_cluster(contest_[count]);
    hn::ScatterIndex(all<Doubles>(named), hn::DFromV<Doubles>(), &clusters_.at(width_ - 1, 0),
                     places_of(contest_[count]));
    const auto wins = hn::And(lacking, contest_[best] * all<Doubles>(tie) < all<Doubles>(1));
    const Doubles rivals = contest_[strength] * decay_of(values_[competition] * hn::Abs(log_of(contest_[best])));
    contest_[winner] = hn::IfThenElse(wins, contest_[count], contest_[winner]);
    contest_[output] = hn::IfThenElse(lacking, all<Doubles>(1) / (all<Doubles>(1) + rivals), contest_[output]);
    contest_[count] += hn::IfThenElseZero(lacking, all<Doubles>(1));
    if (any<Doubles>(contest_[count] > all<Doubles>(most_))) ++most_;
  }

  const Sequence& sequence_;
  std::size_t features_;
  std::size_t width_;  // of a cluster: its place, its weight to each category, and the category that it was made for
  const Doubles* values_ = nullptr;
  std::size_t most_ = 0;  // clusters in any lane
  Vectors<Doubles> clusters_;
  Vectors<Doubles> activations_;
  Vectors<Doubles> tunings_;  // lambda
  Vectors<Doubles> attention_;
  Vectors<Doubles> item_;
  Vectors<Doubles> changed_;
  Vectors<Doubles> contest_;
};
