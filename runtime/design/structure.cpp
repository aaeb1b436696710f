#include "runtime/design/structure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"

namespace kindred {
namespace {

constexpr double max_items_at_one_distance = 200000;

// Where `typical` has a 1, the prototype's value; elsewhere the other one.
Code recoded(Code typical, const Code& prototype) {
  for (std::size_t i = 0; i < typical.size(); ++i) typical[i] = typical[i] == prototype[i] ? '1' : '0';
  return typical;
}

std::size_t distance_between(const Code& one, const Code& other) {
  std::size_t distance = 0;
  for (std::size_t i = 0; i < one.size(); ++i) distance += one[i] != other[i] ? 1 : 0;
  return distance;
}

std::vector<Code> unused_members(const std::vector<Code>& prototypes, std::size_t category, std::size_t distance,
                                 const std::set<Code>& used) {
  const Code& prototype = prototypes[category];
  double count = 1;
  for (std::size_t i = 0; i < distance; ++i) count = count * (prototype.size() - i) / (i + 1.0);
  if (count > max_items_at_one_distance) {
    throw InputError(fmt::format("Over {} items lie at distance {}, too many to draw from. List \"transfer\" items.",
                                 max_items_at_one_distance, distance));
  }
  std::vector<Code> members;
  Code typical = Code(distance, '0') + Code(prototype.size() - distance, '1');
  do {
    Code code = recoded(typical, prototype);
    if (nearest_prototype(code, prototypes) == category && !used.contains(code)) members.push_back(std::move(code));
  } while (std::ranges::next_permutation(typical).found);
  return members;
}

std::vector<Item> draw_fresh(const ItemChoice& choice, const ItemPool& pool, std::set<Code>& used,
                             models::RandomStream& random) {
  used.insert(pool.prototypes.begin(), pool.prototypes.end());
  for (const Item& item : pool.training) used.insert(item.code);
  for (const Item& item : pool.transfer) used.insert(item.code);
  std::vector<Item> fresh;
  for (const std::size_t distance : choice.fresh_distances) {
    for (std::size_t category = 0; category < pool.prototypes.size(); ++category) {
      std::vector<Code> members = unused_members(pool.prototypes, category, distance, used);
      if (members.size() < choice.fresh_each) {
        throw InputError(fmt::format(
            "Each category needs {} fresh items at distance {}, but one has only {} that are unused and nearest to its "
            "own prototype. Lower \"each\", or choose other \"distances\".",
            choice.fresh_each, distance, members.size()));
      }
      random.shuffle(members);
      members.resize(choice.fresh_each);
      used.insert(members.begin(), members.end());
      for (const Code& code : members) fresh.push_back({code, category});
    }
  }
  return fresh;
}

}  // namespace

std::optional<std::size_t> nearest_prototype(const Code& code, const std::vector<Code>& prototypes) {
  std::optional<std::size_t> nearest;
  std::size_t least = code.size() + 1;
  for (std::size_t category = 0; category < prototypes.size(); ++category) {
    const std::size_t distance = distance_between(code, prototypes[category]);
    if (distance == least) nearest.reset();
    if (distance < least) nearest = category;
    least = std::min(least, distance);
  }
  return nearest;
}

ItemPool pool_around(const Code& prototype, const std::vector<Code>& first, const std::vector<Code>& second) {
  ItemPool pool{.prototypes = {prototype, recoded(Code(prototype.size(), '0'), prototype)}};
  for (const Code& typical : first) pool.training.push_back({recoded(typical, pool.prototypes[0]), 0, true});
  for (const Code& typical : second) pool.training.push_back({recoded(typical, pool.prototypes[1]), 1, true});
  return pool;
}

ItemPool draw_pool(const Structure& structure, models::RandomStream& random) {
  if (structure.training_sets.empty()) return structure.listed;
  auto sets = structure.training_sets;
  random.shuffle(sets);
  return pool_around(structure.first_prototypes[random.below(structure.first_prototypes.size())], sets[0], sets[1]);
}

std::vector<Item> draw_items(const ItemChoice& choice, const ItemPool& pool, std::set<Code>& used,
                             models::RandomStream& random) {
  if ((choice.prototypes || choice.fresh_each > 0) && pool.prototypes.empty()) {
    throw InputError(R"(These items need prototypes. Add "prototypes" to the structure.)");
  }
  if (choice.transfer && pool.transfer.empty()) {
    throw InputError(R"(There are no transfer items. List them under "transfer" in the structure.)");
  }
  std::vector<Item> items = draw_fresh(choice, pool, used, random);
  if (choice.training) items.insert(items.end(), pool.training.begin(), pool.training.end());
  if (choice.transfer) items.insert(items.end(), pool.transfer.begin(), pool.transfer.end());
  for (std::size_t category = 0; choice.prototypes && category < pool.prototypes.size(); ++category) {
    // A prototype may also be a training or a transfer item.
    const auto is_it = [&](const Item& item) { return item.code == pool.prototypes[category]; };
    if (std::ranges::any_of(items, is_it)) continue;
    const auto trained = std::ranges::find_if(pool.training, is_it);
    items.push_back(trained != pool.training.end() ? *trained : Item{pool.prototypes[category], category});
  }
  return items;
}

}  // namespace kindred
