#include "models/inference/resampling.hpp"

#include <algorithm>
#include <cmath>

namespace kindred::models {

void fit_replicates(std::span<const std::unique_ptr<Fitter>> fitters, const Resampling& resampling, Workers& workers) {
  constexpr std::size_t batch = 250;  // keeps the lanes full, yet ends soon enough to share out evenly
  const std::size_t cells = resampling.cells;
  workers.for_each((resampling.replicates + batch - 1) / batch, [&](std::size_t index) {
    const std::size_t first = index * batch;
    const std::size_t sets = std::min(batch, resampling.replicates - first);
    Counts counts(sets * cells);
    for (std::size_t set = 0; set < sets; ++set)
      resampling.draw(first + set, std::span(counts).subspan(set * cells, cells));
    for (std::size_t fitter = 0; fitter < fitters.size(); ++fitter) {
      const std::vector<Fit> fits = fitters[fitter]->fit(counts, resampling.effort);
      for (std::size_t set = 0; set < sets; ++set) resampling.keep(first + set, fitter, fits[set]);
    }
    if (resampling.advance) resampling.advance(sets);
  });
}

Shuffler::Shuffler(const Design& design, Counts observed, std::size_t first_cell) : unshuffled_(std::move(observed)) {
  const std::size_t responses = design.responses();
  const auto own = std::span(unshuffled_).subspan(first_cell, design.probes.size() * responses);
  const std::vector<double> totals = response_totals(own, responses);
  commonest_ = std::ranges::max_element(totals) - totals.begin();
  for (std::size_t cell = 0; cell < own.size(); ++cell) {
    const auto count = std::llround(std::exchange(own[cell], 0));
    const std::size_t response = cell % responses;
    trial_cells_.insert(trial_cells_.end(), count, first_cell + cell - response);
    if (response != commonest_) responses_.insert(responses_.end(), count, response);
  }
  for (const std::uint32_t trial : trial_cells_) ++unshuffled_[trial + commonest_];
  std::ranges::sort(responses_);
}

void Shuffler::shuffle(StreamKey key, std::span<double> counts) const {
  RandomStream random(key);
  std::ranges::copy(unshuffled_, counts.begin());
  std::vector<std::uint32_t> trials = trial_cells_;
  std::size_t left = trials.size();
  for (const std::uint32_t response : responses_) {
    std::uint32_t& trial = trials[random.below(left)];
    ++counts[trial + response];
    --counts[trial + commonest_];
    trial = trials[--left];
  }
}

}  // namespace kindred::models
