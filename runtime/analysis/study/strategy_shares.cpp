#include "runtime/analysis/study/strategy_shares.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "runtime/analysis/distributions.hpp"

namespace kindred {
namespace {

using LabelRates = std::array<double, 4>;
using RatesByStrategy = std::array<LabelRates, 3>;
using Mixture = std::array<double, 3>;

// Correcting multiplies any error in the rates by about one over the distance between two strategies' labels.
constexpr double least_label_distance = 0.2;

template <class Count>
LabelRates rates_of(const std::array<Count, 4>& counts) {
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  LabelRates rates{};
  std::ranges::transform(counts, rates.begin(), [&](Count count) { return total > 0 ? count / total : 0.25; });
  return rates;
}

// By expectation-maximisation. The likelihood is concave, so the start does not matter.
Mixture likeliest_mixture(const LabelRates& seen, const RatesByStrategy& rates) {
  constexpr double least_rate = 1e-9;  // a label that no simulated person got favours no strategy
  Mixture shares{1.0 / 3, 1.0 / 3, 1.0 / 3};
  for (int step = 0; step < 5000; ++step) {
    Mixture next{};
    for (std::size_t label = 0; label < seen.size(); ++label) {
      Mixture joint{};
      for (std::size_t s = 0; s < joint.size(); ++s) joint[s] = shares[s] * (rates[s][label] + least_rate);
      const double scale = seen[label] / (joint[0] + joint[1] + joint[2]);
      for (std::size_t s = 0; s < joint.size(); ++s) next[s] += joint[s] * scale;
    }
    const double moved = std::abs(next[0] - shares[0]) + std::abs(next[1] - shares[1]);
    shares = next;
    if (moved < 1e-6) break;
  }
  return shares;
}

// The Bayesian bootstrap: everybody gets a random weight, so each label's total has a gamma distribution (drawn by
// Wilson and Hilferty's approximation). Half a person more for each label lets one that nobody got turn up.
LabelRates reweighted(const LabelTally& counts, models::RandomStream& random) {
  LabelRates weights{};
  for (std::size_t label = 0; label < counts.size(); ++label) {
    const double shape = counts[label] + 0.5;
    const double normal = random.normal();
    weights[label] = shape * std::pow(std::max(0.0, 1 - 1 / (9 * shape) + normal / (3 * std::sqrt(shape))), 3);
  }
  return rates_of(weights);
}

bool stands_apart(std::size_t strategy, const RatesByStrategy& rates) {
  for (std::size_t other = 0; other < rates.size(); ++other) {
    double distance = 0;
    for (std::size_t label = 0; label < rates[other].size(); ++label) {
      distance += std::abs(rates[strategy][label] - rates[other][label]) / 2;
    }
    if (other != strategy && distance < least_label_distance) return false;
  }
  return true;
}

}  // namespace

void LabelPool::add(const PhaseResult& test) {
  strategies = {test.models.at(0).model, test.models.at(1).model, "guessing"};
  const std::array<std::string_view, 4> names{strategies[0], strategies[1], comparable_label, chance_label};
  ++labels.at(std::ranges::find(names, test.strategy) - names.begin());
  for (std::size_t s = 0; s < confusion.size(); ++s) {
    std::ranges::transform(confusion[s], test.checks->confusion[s], confusion[s].begin(), std::plus{});
  }
}

StrategyShares estimate_shares(const LabelTally& labels, const Confusion& confusion, models::StreamKey key,
                               std::size_t replicates) {
  models::RandomStream random(key);
  std::array<std::vector<double>, 3> drawn;
  RatesByStrategy rates{};
  for (std::size_t replicate = 0; replicate < replicates; ++replicate) {
    for (std::size_t s = 0; s < rates.size(); ++s) rates[s] = reweighted(confusion[s], random);
    const Mixture mixture = likeliest_mixture(reweighted(labels, random), rates);
    for (std::size_t s = 0; s < rates.size(); ++s) drawn[s].push_back(mixture[s]);
  }

  std::ranges::transform(confusion, rates.begin(), rates_of<std::size_t>);
  const LabelRates seen = rates_of(labels);
  const Mixture labelled{seen[0], seen[1], seen[3]};
  const Mixture best = likeliest_mixture(seen, rates);
  StrategyShares shares;
  for (std::size_t s = 0; s < shares.size(); ++s) {
    shares[s] = {.labelled = labelled[s], .label_rates = rates[s]};
    if (!stands_apart(s, rates)) continue;
    const Interval central = central_interval(std::move(drawn[s]));
    shares[s].corrected = best[s];
    // Percentiles can stop short of an estimate of none or all.
    shares[s].interval = {std::min(central.low, best[s]), std::max(central.high, best[s])};
  }
  return shares;
}

std::vector<GroupShares> strategy_shares(const StudyResult& study) {
  std::vector<GroupShares> groups;
  for (const Role role : {Role::categorization, Role::recognition}) {
    std::map<std::pair<std::string, std::string>, LabelPool> pools;
    for (const ParticipantResult& result : study.participants) {
      for (const PhaseResult& test : result.phases) {
        if (test.role != role || !result.excluded.empty() || !test.checks || test.strategy.empty()) continue;
        pools[{test.segment, result.participant.condition}].add(test);
      }
    }
    for (const auto& [names, pool] : pools) {
      const auto& [segment, condition] = names;
      const auto key = models::StreamKey(study.settings.seed).with("shares").with(name_of(role)).with(segment);
      groups.push_back({role, segment, condition, pool.strategies, std::reduce(pool.labels.begin(), pool.labels.end()),
                        estimate_shares(pool.labels, pool.confusion, key.with(condition))});
    }
  }
  return groups;
}

}  // namespace kindred
