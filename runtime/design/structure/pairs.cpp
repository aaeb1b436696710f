#include "runtime/design/structure/pairs.hpp"

#include <fmt/core.h>

#include <map>

#include "models/core/errors.hpp"

// The pairs are those of a round-robin tournament. Every item is in one pair of each round, but for one that sits out
// if their number is odd, and every pair is in just one round. So any run of rounds is a balanced subset.
namespace kindred {
namespace {

std::size_t rounds_among(std::size_t items) { return items - 1 + items % 2; }

std::vector<std::pair<std::size_t, std::size_t>> pairs_of_round(std::size_t items, std::size_t round) {
  const std::size_t rounds = rounds_among(items);
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  if (items % 2 == 0) pairs.emplace_back(round % rounds, items - 1);
  for (std::size_t step = 1; 2 * step < rounds; ++step) {
    pairs.emplace_back((round + step) % rounds, (round + rounds - step) % rounds);
  }
  return pairs;
}

}  // namespace

std::vector<Item> pair_up(const std::vector<Item>& items, const PairShare& share, std::size_t most,
                          models::RandomStream& random) {
  std::map<std::size_t, std::vector<std::size_t>> categories;
  for (std::size_t i = 0; i < items.size(); ++i) categories[items[i].category.value()].push_back(i);
  std::vector<Item> pairs;
  for (auto& [category, members] : categories) {
    models::RandomStream seating(share.study.with(category));
    seating.shuffle(members);
    const bool all = !share.per_item || *share.per_item + 1 >= members.size();
    const std::size_t rounds = all ? rounds_among(members.size()) : *share.per_item;
    for (std::size_t round = 0; round < rounds; ++round) {
      for (auto [left, right] : pairs_of_round(members.size(), share.participant * rounds + round)) {
        if (random.below(2) == 1) std::swap(left, right);
        pairs.push_back(items[members[left]]);
        pairs.back().partner = members[right];
      }
      if (pairs.size() > most) {
        throw InputError(fmt::format(
            R"(This phase has over {} pairs. Give each participant fewer, with a low "pairs-per-item".)", most));
      }
    }
  }
  return pairs;
}

std::size_t participants_to_cover(std::size_t items, std::size_t per_item) {
  return per_item + 1 >= items ? 1 : (rounds_among(items) + per_item - 1) / per_item;
}

}  // namespace kindred
