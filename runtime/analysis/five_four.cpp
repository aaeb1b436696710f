#include "runtime/analysis/five_four.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace kindred::report {
namespace {

using ItemSet = std::set<models::Stimulus>;
using FeatureOrder = std::array<std::size_t, 4>;

constexpr std::array<unsigned, 5> published_a{0b1110, 0b1010, 0b1011, 0b1101, 0b0111};
constexpr std::array<unsigned, 4> published_b{0b1100, 0b0110, 0b0001, 0b0000};

std::optional<FiveFour> match_five_four(const std::string& category, const ItemSet& five, const ItemSet& four) {
  FeatureOrder order{0, 1, 2, 3};
  do {
    for (unsigned swaps = 0; swaps < 16; ++swaps) {
      const auto recoded = [&](unsigned code) {
        models::Stimulus item(order.size());
        for (std::size_t k = 0; k < order.size(); ++k) item[k] = (code ^ swaps) >> order.at(k) & 1U;
        return item;
      };
      if (std::ranges::all_of(published_a, [&](unsigned code) { return five.contains(recoded(code)); }) &&
          std::ranges::all_of(published_b, [&](unsigned code) { return four.contains(recoded(code)); })) {
        return FiveFour{category, recoded(published_a[0]), recoded(published_a[1])};
      }
    }
  } while (std::ranges::next_permutation(order).found);
  return std::nullopt;
}

}  // namespace

std::optional<FiveFour> find_five_four(const Participant& participant) {
  std::map<std::string, ItemSet> members;
  for (const Trial& trial : participant.trials) {
    if (trial.role == Role::training) members[trial.category].insert(trial.features);
  }
  if (members.size() != 2) return std::nullopt;
  const auto* larger = &*members.begin();
  const auto* smaller = &*members.rbegin();
  if (larger->second.size() < smaller->second.size()) std::swap(larger, smaller);
  if (larger->second.size() != published_a.size() || smaller->second.size() != published_b.size()) return std::nullopt;
  return match_five_four(larger->first, larger->second, smaller->second);
}

}  // namespace kindred::report
