#include "models/fit/start_library.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kindred::models {
namespace {

using Fixed = CostTable::Fixed;

constexpr Fixed ruled_out = std::numeric_limits<Fixed>::max();
constexpr double headroom = 1.1;                  // for the rounding of each term of a score
constexpr double most_trials_for_rounding = 150;  // with more, the errors of a score reach 0.2 in log-likelihood
constexpr std::size_t tile_points = CostTable::tile * CostTable::family_size;

// NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and std::lround would be a call for each cell
Fixed nearest_fixed(double value) { return static_cast<Fixed>(value + 0.5); }

// Rules out each cell of a grid that has a better neighbour, so that one start is left for each hill.
void keep_summits(std::span<Fixed> scores) {
  const std::vector<Fixed> all(scores.begin(), scores.end());
  for (std::size_t cell = 0; cell < all.size(); ++cell) {
    const auto compare = [&](std::size_t later) { scores[all[later] < all[cell] ? cell : later] = ruled_out; };
    if ((cell + 1) % Starts::grid_columns != 0) compare(cell + 1);
    if (cell + Starts::grid_columns < all.size()) compare(cell + Starts::grid_columns);
  }
}

}  // namespace

std::optional<std::size_t> Ranking::take(double limit) {
  const std::size_t best = lowest(scores_);
  if (scores_[best] == ruled_out || scores_[best] * unit_ >= limit) return std::nullopt;
  scores_[best] = ruled_out;
  ++taken_;
  return first_family_ + best;
}

StartLibrary::StartLibrary(const Problem& problem, const Recipe& recipe, std::span<const double> counts)
    : problem_(problem), most_cost_(recipe.most_cost) {
  const auto kernel = make_kernel(problem, Precision::rough);
  const Starts starts = draw_starts(problem, recipe, *kernel, counts);
  points_.assign(starts.points.begin(), starts.points.end());
  graded_ = starts.graded;
  is_grid_ = starts.is_grid;
  const std::size_t size = problem.coordinates().size();
  const std::size_t tiles = points_.size() / size / tile_points;
  for (const Block& block : problem.blocks()) {
    const auto own = block.counts_in(counts);
    const std::size_t responses = block.formula.design.responses();
    const std::vector<double> totals = response_totals(own, responses);
    const std::size_t commonest = std::ranges::max_element(totals) - totals.begin();
    BlockCosts costs{block.first_count, responses, commonest};
    for (std::size_t first = 0; first < own.size(); first += responses)
      costs.trials.push_back(std::accumulate(&own[first], &own[first] + responses, 0.0));
    costs.all_trials = std::accumulate(totals.begin(), totals.end(), 0.0);
    costs.table.rows = own.size() + 1;
    costs.table.exact_sums = costs.all_trials > most_trials_for_rounding;
    costs.table.lines.reserve(tiles * costs.table.rows);
    blocks_.push_back(std::move(costs));
  }

  std::vector<double> points(tile_points * size);
  std::vector<float> log_probabilities(tile_points * problem.count_size());
  for (std::size_t tile = 0; tile < tiles; ++tile) {
    for (std::size_t place = 0; place < tile_points; ++place) {
      const std::size_t family = tile * CostTable::tile + place % CostTable::tile;
      std::copy_n(&points_[(family * CostTable::family_size + place / CostTable::tile) * size], size,
                  &points[place * size]);
    }
    kernel->tabulate(points, tile_points, log_probabilities);
    for (BlockCosts& block : blocks_)
      block.add_tile(std::span(log_probabilities).subspan(block.first_count * tile_points), most_cost_);
  }
}

void StartLibrary::BlockCosts::add_tile(std::span<const float> log_probabilities, float most_cost) {
  const float per_cost = CostTable::whole / headroom / most_cost;
  const auto cost = [&](std::size_t cell, std::size_t point) {
    return std::min(most_cost, -log_probabilities[cell * tile_points + point]) * per_cost;
  };
  std::array<float, tile_points> usual{};
  for (std::size_t probe = 0; probe < trials.size(); ++probe) {
    std::array<float, tile_points> base{};
    const float share = all_trials > 0 ? trials[probe] / all_trials : 0;
    for (std::size_t point = 0; point < tile_points; ++point) {
      base[point] = cost(probe * responses + commonest, point);
      usual[point] += share * base[point];
    }
    for (std::size_t response = 0; response < responses; ++response) {
      const float less = response == commonest ? 0 : 1;
      auto& costs = table.lines.emplace_back().costs;
      for (std::size_t point = 0; point < tile_points; ++point)
        costs[point] = static_cast<Fixed>(cost(probe * responses + response, point) - less * base[point]);
    }
  }
  std::ranges::copy(usual, table.lines.emplace_back().costs.begin());
}

RowWeights StartLibrary::BlockCosts::weigh_rows(std::span<const double> counts,
                                                std::span<const double> per_trial) const {
  RowWeights weights;
  std::vector<RowWeights::Entry> own(table.rows);
  for (std::size_t set = 0; set < per_trial.size(); ++set) {
    const double* const cells = &counts[set * (counts.size() / per_trial.size()) + first_count];
    RowWeights::Entry* end = own.data();
    const auto put = [&end](std::uint32_t row, Fixed weight) {
      *end = {row, static_cast<std::uint16_t>(weight) * 0x10001U};
      end += weight != 0 ? 1 : 0;  // without a branch, which could not be foreseen
    };
    std::uint32_t first = 0;
    for (const double usual_trials : trials) {
      double further_trials = cells[first + commonest] - usual_trials;
      for (std::uint32_t row = first; row < first + responses; ++row) {
        if (row == first + commonest) continue;
        put(row, nearest_fixed(cells[row] * per_trial[set]));
        further_trials += cells[row];
      }
      if (further_trials != 0) put(first + commonest, static_cast<Fixed>(further_trials * per_trial[set]));
      first += responses;
    }
    put(first, nearest_fixed(all_trials * per_trial[set]));
    weights.entries.insert(weights.entries.end(), own.data(), end);
    weights.starts.push_back(weights.entries.size());
  }
  return weights;
}

StartLibrary::Scores StartLibrary::score(std::span<const double> counts) const {
  const std::size_t cells = problem_.count_size();
  const std::size_t sets = counts.size() / cells;
  double least_trials = 1e-9;
  for (const BlockCosts& block : blocks_) least_trials += block.all_trials;
  Scores result;
  result.library_ = this;
  result.units_.resize(sets);
  std::vector<double> per_trial(sets);
  for (std::size_t set = 0; set < sets; ++set) {
    const auto own = counts.subspan(set * cells, cells);
    per_trial[set] = (CostTable::whole - 2) / std::max(least_trials, std::reduce(own.begin(), own.end()));
    result.units_[set] = most_cost_ * headroom / per_trial[set];
  }
  result.by_block_.reserve(blocks_.size());
  for (const BlockCosts& block : blocks_)
    result.by_block_.push_back(score_families(block.table, block.weigh_rows(counts, per_trial)));
  if (blocks_.size() > 1) result.sums_ = result.by_block_.front().scores;
  const std::span<Fixed> scores = result.totals();
  for (const FamilyScores& later : std::span(result.by_block_).subspan(1))
    std::ranges::transform(scores, later.scores, scores.begin(), std::plus<Fixed>());
  for (std::size_t set = 0; is_grid() && set < sets; ++set) keep_summits(scores.subspan(set * families(), families()));
  return result;
}

Ranking StartLibrary::Scores::ranking(std::span<Fixed> scores, std::size_t set, std::size_t first, std::size_t end) {
  return {scores.subspan(set * library_->families() + first, end - first), first, units_[set]};
}

// Where there are several blocks, a family's members share their weights, and each block takes its own best member.
void StartLibrary::Scores::start(std::size_t set, std::size_t family, std::span<double> point) const {
  std::size_t first = 0;
  for (std::size_t block = 0; block < by_block_.size(); ++block) {
    const std::size_t member = by_block_[block].members[set * library_->families() + family];
    const float* const own = &library_->points_[(family * CostTable::family_size + member) * point.size()];
    const CoordinateRange range = library_->problem_.blocks()[block].coordinates;
    std::copy(own + first, own + range.first + range.count, point.data() + first);
    first = range.first + range.count;
  }
}

}  // namespace kindred::models
