#include "models/core/design.hpp"

#include <cmath>
#include <functional>
#include <numeric>

namespace kindred::models {
namespace {

// Values that differ by less than this share of a feature's range differ only by rounding.
constexpr double rounding_share = 1e-9;

}  // namespace

std::vector<Stimulus> Design::items() const {
  std::vector<Stimulus> all = prototypes;
  for (const Probe& probe : probes) all.push_back(probe.features);
  for (const Memory& memory : memories) {
    for (const Exemplar& exemplar : memory) all.push_back(exemplar.features);
  }
  return all;
}

const Exemplar* Design::studied(const Probe& probe) const {
  const Memory& memory = memories[probe.memory];
  const auto found = std::ranges::find(memory, probe.features, &Exemplar::features);
  return found == memory.end() ? nullptr : &*found;
}

std::vector<bool> Design::old_probes() const {
  std::vector<bool> old(probes.size());
  for (std::size_t probe = 0; probe < probes.size(); ++probe) old[probe] = studied(probes[probe]) != nullptr;
  return old;
}

std::vector<double> response_totals(std::span<const double> counts, std::size_t responses) {
  std::vector<double> totals(responses);
  for (std::size_t response = 0; response < responses; ++response) {
    double total = 0;
    for (std::size_t cell = response; cell < counts.size(); cell += responses) total += counts[cell];
    totals[response] = total;
  }
  return totals;
}

double response_rate_loss(std::span<const double> counts, std::size_t responses) {
  const std::vector<double> totals = response_totals(counts, responses);
  const double all = std::accumulate(totals.begin(), totals.end(), 0.0);
  double loss = 0;
  for (const double total : totals) loss -= total > 0 ? total * std::log(total / all) : 0;
  return loss;
}

std::vector<double> response_proportions(std::span<const double> counts, std::size_t responses) {
  std::vector<double> proportions;
  for (std::size_t first = 0; first < counts.size(); first += responses) {
    const auto own = counts.subspan(first, responses);
    const double total = std::accumulate(own.begin(), own.end(), 0.0);
    for (const double count : own.first(responses == 2 ? 1 : responses))
      proportions.push_back(total > 0 ? count / total : 1.0 / responses);
  }
  return proportions;
}

double proportion_variation(std::span<const double> counts, std::size_t responses) {
  const std::vector<double> proportions = response_proportions(counts, responses);
  const double mean = std::accumulate(proportions.begin(), proportions.end(), 0.0) / proportions.size();
  double variation = 0;
  for (const double proportion : proportions) variation += (proportion - mean) * (proportion - mean);
  return variation;
}

std::vector<std::ranges::min_max_result<double>> feature_extents(std::span<const Stimulus> items) {
  std::vector<std::ranges::min_max_result<double>> extents(items.front().size(), {HUGE_VAL, -HUGE_VAL});
  for (const Stimulus& item : items) {
    for (std::size_t k = 0; k < extents.size(); ++k)
      extents[k] = {std::min(extents[k].min, item[k]), std::max(extents[k].max, item[k])};
  }
  return extents;
}

bool has_identical_prototypes(const Design& design) {
  const auto extents = feature_extents(design.items());
  const auto identical = [&](const Stimulus& one, const Stimulus& other) {
    for (std::size_t k = 0; k < one.size(); ++k) {
      if (std::abs(one[k] - other[k]) > rounding_share * (extents[k].max - extents[k].min)) return false;
    }
    return true;
  };
  return std::ranges::any_of(design.prototypes, [&](const Stimulus& one) {
    return std::ranges::count_if(design.prototypes, std::bind_front(identical, one)) > 1;
  });
}

std::vector<std::optional<std::size_t>> feature_originals(std::span<const Design> designs) {
  std::vector<Stimulus> items;
  for (const Design& design : designs) std::ranges::move(design.items(), std::back_inserter(items));
  const auto extents = feature_extents(items);
  // Whether a feature's differences between items are `sign` times another's; with a sign of 0, whether it has none.
  const auto follows = [&, &first = items.front()](std::size_t feature, std::size_t other, double sign) {
    const double size = std::max(std::abs(extents[feature].min), std::abs(extents[feature].max));
    return std::ranges::all_of(items, [&](const Stimulus& item) {
      return std::abs(item[feature] - first[feature] - sign * (item[other] - first[other])) <= 1e-12 * size;
    });
  };
  std::vector<std::optional<std::size_t>> originals(designs.front().features());
  for (std::size_t feature = 0; feature < originals.size(); ++feature) {
    if (follows(feature, feature, 0)) continue;
    std::size_t original = 0;
    while (!follows(feature, original, 1) && !follows(feature, original, -1)) ++original;
    originals[feature] = original;
  }
  return originals;
}

}  // namespace kindred::models
