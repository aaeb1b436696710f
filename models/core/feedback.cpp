#include "models/core/feedback.hpp"

#include <cmath>
#include <numeric>

namespace kindred::models {
namespace {

// Runs of three or more columns, all in use, in which every item has a single 1 among 0s.
std::vector<bool> one_hot_columns(std::span<const Stimulus> items) {
  const auto extents = feature_extents(items);
  std::vector<bool> one_hot(extents.size());
  for (std::size_t first = 0; first < extents.size(); ++first) {
    for (std::size_t end = first + 1; end <= extents.size() && extents[end - 1].max == 1; ++end) {
      const auto has_one = [&](const Stimulus& item) {
        const auto run = std::span(item).subspan(first, end - first);
        return std::ranges::count(run, 1) == 1 && std::ranges::count(run, 0) + 1 == std::ssize(run);
      };
      if (end - first < 3 || !std::ranges::all_of(items, has_one)) continue;
      std::fill(one_hot.begin() + first, one_hot.begin() + end, true);
      first = end - 1;
      break;
    }
  }
  return one_hot;
}

}  // namespace

void Feedback::add(const Stimulus& item, std::size_t category, double times) {
  if (times <= 0) return;
  times_.try_emplace(item, totals_.size()).first->second[category] += times;
  totals_[category] += times;
  lessons_->push_back({item, category, times});
}

bool Feedback::covers_every_category() const { return std::ranges::count(totals_, 0.0) == 0; }

Memory Feedback::memory(Strength strength) const {
  Memory memory;
  double all = 0;
  for (const auto& [item, times] : times_) {
    const double shown = std::accumulate(times.begin(), times.end(), 0.0);
    for (double& share : memory.emplace_back(Exemplar{item, times, shown}).shares) share /= shown;
    all += shown;
  }
  for (Exemplar& exemplar : memory)
    exemplar.strength = strength == Strength::equal ? 1 : exemplar.strength * memory.size() / all;
  return memory;
}

std::vector<Stimulus> category_means(const Memory& memory, Strength strength) {
  std::vector means(memory.front().shares.size(), Stimulus(memory.front().features.size()));
  for (std::size_t category = 0; category < means.size(); ++category) {
    double members = 0;
    for (const Exemplar& exemplar : memory) {
      const double weight = exemplar.shares[category] * (strength == Strength::frequency ? exemplar.strength : 1);
      members += weight;
      for (std::size_t k = 0; k < exemplar.features.size(); ++k) means[category][k] += weight * exemplar.features[k];
    }
    for (double& sum : means[category]) sum /= members;
  }
  return means;
}

std::vector<Stimulus> derive_prototypes(const Memory& memory, std::vector<Stimulus> untrained) {
  std::vector<Stimulus> items = std::move(untrained);
  for (const Exemplar& exemplar : memory) items.push_back(exemplar.features);
  const std::vector<Stimulus> means = category_means(memory, Strength::equal);
  const std::vector<bool> one_hot = one_hot_columns(items);
  const auto extents = feature_extents(std::span(items).last(memory.size()));

  std::vector<Stimulus> prototypes = means;
  for (std::size_t k = 0; k < extents.size(); ++k) {
    const double low = extents[k].min;
    const double high = extents[k].max;
    const auto at_an_end = [&](const Exemplar& item) { return item.features[k] == low || item.features[k] == high; };
    if (one_hot[k] || !std::ranges::all_of(memory, at_an_end)) continue;
    const double middle = std::midpoint(low, high);
    for (Stimulus& prototype : prototypes) {
      const bool tied = std::abs(prototype[k] - middle) <= 1e-9 * (high - low);
      prototype[k] = tied ? middle : (prototype[k] < middle ? low : high);
    }
  }
  // Where the commoner values would hide all that sets two categories apart, the shares say it.
  const bool hidden = has_identical_prototypes({.prototypes = prototypes, .memories = {memory}}) &&
                      !has_identical_prototypes({.prototypes = means, .memories = {memory}});
  return hidden ? means : prototypes;
}

}  // namespace kindred::models
