// Several sums, each over some of one list of terms. Pairs that several of them would add up are added once.
class SumPlan {
 public:
  static constexpr std::size_t most_pairs = 24;

  SumPlan() = default;
  // `uses` has, for each term, a bit for each sum that includes it.
  SumPlan(std::vector<std::uint32_t> uses, std::size_t sums) : terms_(uses.size()) {
    while (pairs_.size() < most_pairs && uses.size() < 64 && share_a_pair(uses)) continue;
    for (std::size_t sum = 0; sum < sums; ++sum) {
      for (std::size_t place = 0; place < uses.size(); ++place) {
        if ((uses[place] >> sum & 1) != 0) places_.push_back(place * chunk);
      }
      ends_.push_back(places_.size());
    }
  }

  // Each term is a chunk of vectors, and there is room for the pairs after the last. `take` gets each sum in turn.
  template <class V, class Take>
  HWY_INLINE void add_up(V* terms, V start, Take take) const {
    V* pair = terms + terms_ * chunk;
    for (const auto [one, other] : pairs_) {
      for (std::size_t item = 0; item < chunk; ++item) *pair++ = terms[one + item] + terms[other + item];
    }
    const std::uint32_t* const first = places_.data();
    const std::uint32_t* place = first;
    for (const std::uint32_t end : ends_) {
      V sums[chunk];
      for (V& sum : sums) sum = start;
      for (; place != first + end; ++place) {
        const V* const term = terms + *place;
        for (std::size_t item = 0; item < chunk; ++item) sums[item] += term[item];
      }
      take(sums);
    }
  }

 private:
  bool share_a_pair(std::vector<std::uint32_t>& uses) {
    std::array<std::uint32_t, 2> best{};
    int most = 3;  // fewer would not repay the store
    for (std::uint32_t i = 0; i < uses.size(); ++i) {
      for (std::uint32_t j = 0; j < i; ++j) {
        if (const int shared = std::popcount(uses[i] & uses[j]); shared > most)
          std::tie(most, best) = std::pair(shared, std::array{i, j});
      }
    }
    if (best[0] == 0) return false;
    uses.push_back(uses[best[0]] & uses[best[1]]);
    for (std::uint32_t& place : best) {
      uses[place] &= ~uses.back();
      place *= chunk;
    }
    pairs_.push_back(best);
    return true;
  }

  std::size_t terms_ = 0;
  std::vector<std::array<std::uint32_t, 2>> pairs_;  // each pair's sum is a further term
  std::vector<std::uint32_t> places_;                // of the terms, sum by sum
  std::vector<std::uint32_t> ends_;                  // for each sum
};
