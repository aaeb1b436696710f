// Scores every point of a CostTable against many sets of responses.

// The cells of each set that hold any responses; with one showing to a probe, half are empty.
struct FilledCells {
  struct Cell {
    std::uint32_t offset;
    float count;
  };
  std::vector<Cell> cells;
  std::vector<std::size_t> starts{0};

  FilledCells(std::span<const double> counts, std::size_t set_size) : cells(counts.size() + 1) {
    std::size_t filled = 0;
    for (std::size_t first = 0; first < counts.size(); first += set_size) {
      for (std::size_t cell = 0; cell < set_size; ++cell) {
        cells[filled] = {static_cast<std::uint32_t>(cell * CostTable::family_size * CostTable::tile),
                         static_cast<float>(counts[first + cell])};
        filled += counts[first + cell] > 0 ? 1 : 0;
      }
      starts.push_back(filled);
    }
  }
};

inline void score_families_here(const CostTable& table, std::span<const double> counts, std::span<float> losses,
                                std::span<float> members) {
  const hn::CappedTag<float, CostTable::tile> tag;
  using V = hn::Vec<decltype(tag)>;
  constexpr std::size_t size = CostTable::family_size;
  const FilledCells filled(counts, table.cells);
  // The sets are the inner loop, so that these families' costs stay in the nearest cache.
  for (std::size_t family = 0; family < table.families; family += hn::Lanes(tag)) {
    const std::size_t within = family % CostTable::tile;
    const float* const costs = &table.costs[(family - within) * size * table.cells + within];
    for (std::size_t set = 0; set + 1 < filled.starts.size(); ++set) {
      V sums[size];
      for (V& sum : sums) sum = hn::Zero(tag);
      for (std::size_t cell = filled.starts[set]; cell < filled.starts[set + 1]; ++cell) {
        const auto [offset, count] = filled.cells[cell];
        for (std::size_t member = 0; member < size; ++member) {
          sums[member] =
              hn::MulAdd(hn::Set(tag, count), hn::Load(tag, costs + offset + member * CostTable::tile), sums[member]);
        }
      }
      V lowest = sums[0];
      V chosen = hn::Zero(tag);
      for (std::size_t member = 1; member < size; ++member) {
        chosen = hn::IfThenElse(sums[member] < lowest, hn::Set(tag, static_cast<float>(member)), chosen);
        lowest = hn::Min(lowest, sums[member]);
      }
      hn::StoreU(lowest, tag, &losses[set * table.families + family]);
      hn::StoreU(chosen, tag, &members[set * table.families + family]);
    }
  }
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
