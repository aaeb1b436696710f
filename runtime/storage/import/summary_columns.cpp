#include "runtime/storage/import/summary_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "models/core/spread.hpp"
#include "runtime/storage/import/named_grid.hpp"

namespace kindred {
namespace {

// The first five could hardly be anyone's ratings by chance. The rest could: someone may always give the top rating.
using RowStatistics = std::array<double, 10>;
constexpr std::size_t telling_statistics = 5;

RowStatistics statistics_of(std::vector<double> values) {
  std::ranges::sort(values);
  const models::Spread spread = models::spread_of(values);
  const double count = spread.count;
  const double variance = spread.sd * spread.sd;
  return {spread.mean,
          spread.mean * count,
          spread.sd,
          std::sqrt(variance * (count - 1) / count),
          std::sqrt(variance / count),
          variance,
          count,
          models::median_of(values),
          values.front(),
          values.back()};
}

// Whether the column is one and the same statistic of the others in every row, to one decimal.
bool summarises(const Rater& column, std::span<const Rater> others, bool expected) {
  if (others.size() < (expected ? 2 : 3)) return false;
  std::array<bool, std::tuple_size_v<RowStatistics>> fits{};
  std::fill_n(fits.begin(), expected ? fits.size() : telling_statistics, true);
  std::size_t disputed = 0;
  for (std::size_t item = 0; item < column.ratings.size() && std::ranges::count(fits, true) > 0; ++item) {
    std::vector<double> values;
    for (const Rater& other : others) {
      if (other.ratings[item]) values.push_back(*other.ratings[item]);
    }
    if (!column.ratings[item] || values.empty()) continue;
    const double range = std::ranges::max(values) - std::ranges::min(values);
    disputed += range > 0 ? 1 : 0;
    const RowStatistics statistics = statistics_of(std::move(values));
    for (std::size_t k = 0; k < fits.size(); ++k) {
      fits[k] = fits[k] && std::abs(*column.ratings[item] - statistics[k]) <= std::min(0.051, 0.051 * range + 1e-9);
    }
  }
  return disputed >= 4 && std::ranges::count(fits, true) > 0;
}

// These may also be a person's name or initial.
bool might_name_a_summary(std::string_view name) {
  const std::vector<std::string> words = words_in(name);
  return std::ranges::any_of(words,
                             [](const std::string& word) { return word == "min" || word == "max" || word == "mdn"; });
}

}  // namespace

std::vector<Rater> take_summary_columns(std::vector<Rater>& columns) {
  std::vector<Rater> summaries;
  // Summaries stand after the raters or before them, so each column is compared with those on one side, then the other.
  for (int side = 0; side < 2; ++side) {
    std::vector<Rater> raters;
    bool after_summary = false;
    for (Rater& column : columns) {
      const bool hinted = might_name_a_summary(column.name);
      after_summary = names_a_summary(column.name) || (after_summary && hinted) ||
                      summarises(column, raters, after_summary || hinted);
      (after_summary ? summaries : raters).push_back(std::move(column));
    }
    columns.assign(raters.rbegin(), raters.rend());
  }
  return summaries;
}

bool names_the_mean(std::string_view name) {
  const std::vector<std::string> words = words_in(name);
  return std::ranges::any_of(
      words, [](const std::string& word) { return word == "mean" || word == "average" || word == "avg"; });
}

}  // namespace kindred
