// Scores every point of a CostTable against many sets of responses.

// Each set's weights without the zeros, which are most of them.
struct SparseWeights {
  struct Entry {
    std::uint32_t offset;
    float weight;
  };
  std::vector<Entry> entries;
  std::vector<std::size_t> starts{0};

  SparseWeights(std::span<const float> weights, std::size_t rows) : entries(weights.size() + 1) {
    std::size_t kept = 0;
    for (std::size_t first = 0; first < weights.size(); first += rows) {
      for (std::size_t row = 0; row < rows; ++row) {
        entries[kept] = {static_cast<std::uint32_t>(row * CostTable::tile), weights[first + row]};
        kept += weights[first + row] != 0 ? 1 : 0;
      }
      starts.push_back(kept);
    }
  }
};

inline FamilyScores score_families_here(const CostTable& table, std::span<const float> row_weights) {
  const hn::CappedTag<float, CostTable::tile> tag;
  const hn::RebindToSigned<decltype(tag)> index_tag;
  const hn::Rebind<std::uint8_t, decltype(tag)> byte_tag;
  using V = hn::Vec<decltype(tag)>;
  constexpr std::size_t size = CostTable::family_size;
  const SparseWeights sparse(row_weights, table.rows);
  const std::size_t sets = sparse.starts.size() - 1;
  const std::size_t member_stride = table.rows * CostTable::tile;
  FamilyScores result{std::vector<float>(sets * table.families), std::vector<std::uint8_t>(sets * table.families)};
  // The sets are the inner loop, so that these families' costs stay in the nearest cache.
  for (std::size_t family = 0; family < table.families; family += hn::Lanes(tag)) {
    const float* const costs = &table.at(family, 0, 0);
    for (std::size_t set = 0; set < sets; ++set) {
      V sums[size];
      for (V& sum : sums) sum = hn::Zero(tag);
      for (std::size_t entry = sparse.starts[set]; entry < sparse.starts[set + 1]; ++entry) {
        const auto [offset, weight] = sparse.entries[entry];
        for (std::size_t member = 0; member < size; ++member) {
          sums[member] =
              hn::MulAdd(hn::Set(tag, weight), hn::Load(tag, costs + offset + member * member_stride), sums[member]);
        }
      }
      V least = sums[0];
      auto chosen = hn::Zero(index_tag);
      for (std::size_t member = 1; member < size; ++member) {
        chosen = hn::IfThenElse(hn::RebindMask(index_tag, sums[member] < least), hn::Set(index_tag, member), chosen);
        least = hn::Min(least, sums[member]);
      }
      hn::StoreU(least, tag, &result.scores[set * table.families + family]);
      hn::StoreU(hn::DemoteTo(byte_tag, chosen), byte_tag, &result.members[set * table.families + family]);
    }
  }
  return result;
}

inline std::size_t lowest_here(std::span<const float> scores) {
  const hn::CappedTag<float, CostTable::tile> tag;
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
