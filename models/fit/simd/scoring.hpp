// Scores every point of a CostTable against many sets of responses.

using FixedLanes = hn::CappedTag<CostTable::Fixed, CostTable::tile>;

// Two ways to add up products in fixed point.
struct RoundedTerms {
  using Sums = FixedLanes;
  static HWY_INLINE auto product(std::uint32_t twice, const CostTable::Fixed* costs) {
#if HWY_TARGET == HWY_SCALAR
    const auto weight = hn::Set(Sums(), static_cast<CostTable::Fixed>(twice));
#else
    const auto weight = hn::BitCast(Sums(), hn::Set(hn::Repartition<std::uint32_t, Sums>(), twice));
#endif
    return hn::MulFixedPoint15(weight, hn::Load(Sums(), costs));
  }
  static HWY_INLINE void store(hn::Vec<Sums> least, hn::Vec<Sums> chosen, CostTable::Fixed* scores,
                               CostTable::Fixed* members) {
    hn::StoreU(least, Sums(), scores);
    hn::StoreU(chosen, Sums(), members);
  }
};
struct ExactTerms {
  using Sums = hn::CappedTag<std::int32_t, CostTable::tile>;
  using Narrow = hn::Rebind<CostTable::Fixed, Sums>;
  static HWY_INLINE auto product(std::uint32_t twice, const CostTable::Fixed* costs) {
    return hn::Set(Sums(), static_cast<CostTable::Fixed>(twice)) * hn::PromoteTo(Sums(), hn::Load(Narrow(), costs));
  }
  static HWY_INLINE void store(hn::Vec<Sums> least, hn::Vec<Sums> chosen, CostTable::Fixed* scores,
                               CostTable::Fixed* members) {
    hn::StoreU(hn::DemoteTo(Narrow(), hn::ShiftRight<15>(least)), Narrow(), scores);
    hn::StoreU(hn::DemoteTo(Narrow(), chosen), Narrow(), members);
  }
};

template <class Terms>
FamilyScores score_by(const CostTable& table, const RowWeights& weights) {
  const typename Terms::Sums tag;
  using V = hn::Vec<typename Terms::Sums>;
  constexpr std::size_t size = CostTable::family_size;
  const std::size_t sets = weights.starts.size() - 1;
  const std::size_t families = table.families();
  FamilyScores result{std::vector<CostTable::Fixed>(sets * families), std::vector<CostTable::Fixed>(sets * families)};
  // The sets are the inner loop, so that these families' costs stay in the nearest cache.
  for (std::size_t family = 0; family < families; family += hn::Lanes(tag)) {
    const CostTable::Line* const lines = &table.lines[family / CostTable::tile * table.rows];
    for (std::size_t set = 0; set < sets; ++set) {
      V sums[size];
      for (V& sum : sums) sum = hn::Zero(tag);
      for (std::size_t entry = weights.starts[set]; entry < weights.starts[set + 1]; ++entry) {
        const auto [row, twice] = weights.entries[entry];
        const CostTable::Fixed* const costs = &lines[row].costs[family % CostTable::tile];
        for (std::size_t member = 0; member < size; ++member)
          sums[member] += Terms::product(twice, costs + member * CostTable::tile);
      }
      V least = sums[0];
      V chosen = hn::Zero(tag);
      for (std::size_t member = 1; member < size; ++member) {
        chosen = hn::IfThenElse(sums[member] < least, hn::Set(tag, member), chosen);
        least = hn::Min(least, sums[member]);
      }
      Terms::store(least, chosen, &result.scores[set * families + family], &result.members[set * families + family]);
    }
  }
  return result;
}

inline FamilyScores score_families_here(const CostTable& table, const RowWeights& weights) {
  return table.exact_sums ? score_by<ExactTerms>(table, weights) : score_by<RoundedTerms>(table, weights);
}

inline std::size_t lowest_here(std::span<const CostTable::Fixed> scores) {
  const FixedLanes tag;
  auto least = hn::LoadU(tag, scores.data());
  for (std::size_t first = 0; first < scores.size(); first += hn::Lanes(tag))
    least = hn::Min(least, hn::LoadU(tag, &scores[first]));
  least = hn::MinOfLanes(tag, least);
  for (std::size_t first = 0; first < scores.size(); first += hn::Lanes(tag)) {
    const auto found = hn::LoadU(tag, &scores[first]) == least;
    if (!hn::AllFalse(tag, found)) return first + hn::FindFirstTrue(tag, found);
  }
  return 0;
}
