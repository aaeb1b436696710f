#include "runtime/design/structure/structure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/core/errors.hpp"

namespace kindred {
namespace {

constexpr double max_items_at_one_distance = 200000;

// Where `typical` has a 1, the prototype's value; elsewhere the other one.
Code recoded(Code typical, const Code& prototype) {
  for (std::size_t i = 0; i < typical.size(); ++i) typical[i] = typical[i] == prototype[i] ? '1' : '0';
  return typical;
}

// For codes and for numbers alike.
template <class Features>
std::optional<std::size_t> nearest_prototype(const Features& item, const std::vector<Features>& prototypes) {
  std::vector<double> squares(prototypes.size());
  for (std::size_t category = 0; category < prototypes.size(); ++category) {
    for (std::size_t k = 0; k < item.size(); ++k) {
      const double difference = item[k] - prototypes[category][k];
      squares[category] += difference * difference;
    }
  }
  return sole_least(squares);
}

// A binary item is an A if it has most of the prototype's features, and is not if it lacks most.
std::optional<std::size_t> a_or_not_a(const models::Stimulus& item, const models::Stimulus& prototype, std::size_t a) {
  if (!models::is_binary(item) || !models::is_binary(prototype)) return std::nullopt;
  std::vector<Code> ends(2, code_of(prototype));
  ends[1 - a] = recoded(Code(prototype.size(), '0'), ends[a]);
  return nearest_prototype(code_of(item), ends);
}

std::vector<Code> unused_members(const std::vector<Code>& prototypes, std::size_t category, std::size_t distance,
                                 const std::set<Code>& used, bool lone) {
  const Code& prototype = prototypes[category];
  if (items_at_distance(prototype.size(), distance) > max_items_at_one_distance) {
    throw InputError(fmt::format("Over {} items lie at distance {}, too many to draw from. List \"transfer\" items.",
                                 max_items_at_one_distance, distance));
  }
  std::vector<Code> members;
  Code typical = Code(distance, '0') + Code(prototype.size() - distance, '1');
  do {
    Code code = recoded(typical, prototype);
    if ((lone || nearest_prototype(code, prototypes) == category) && !used.contains(code))
      members.push_back(std::move(code));
  } while (std::ranges::next_permutation(typical).found);
  return members;
}

std::vector<Item> draw_at_distances(const ItemChoice& choice, const ItemPool& pool, std::set<Code>& used,
                                    models::RandomStream& random) {
  std::vector<Code> prototypes(pool.prototypes.size());
  std::ranges::transform(pool.prototypes, prototypes.begin(), code_of);
  used.insert(prototypes.begin(), prototypes.end());
  for (const Item& item : pool.training) used.insert(code_of(item.features));
  for (const Item& item : pool.transfer) used.insert(code_of(item.features));
  std::vector<Item> fresh;
  for (const std::size_t distance : choice.fresh_distances) {
    for (std::size_t category = 0; category < pool.prototypes.size(); ++category) {
      if (!pool.has_structure(category)) continue;
      std::vector<Code> members = unused_members(prototypes, category, distance, used, pool.lone.has_value());
      if (members.size() < choice.fresh_each) {
        throw InputError(fmt::format(
            "Each category needs {} fresh items at distance {}, but one has only {} that are unused and nearest to its "
            "own prototype. Lower \"each\", or choose other \"distances\".",
            choice.fresh_each, distance, members.size()));
      }
      random.shuffle(members);
      members.resize(choice.fresh_each);
      used.insert(members.begin(), members.end());
      for (const Code& code : members) fresh.push_back({features_of(code), category_of(features_of(code), pool)});
    }
  }
  return fresh;
}

// An item is never drawn again for being like an earlier one, since that would change the level's probabilities.
std::vector<Item> draw_at_levels(const std::vector<LevelCount>& wanted, const ItemPool& pool,
                                 models::RandomStream& random) {
  const Distortions& kind = pool.distortions;
  std::vector<Item> items;
  for (const auto& [level, count] : wanted) {
    const Details details{{std::string(level_column), level}};
    const std::size_t index = std::ranges::find(kind.levels, level) - kind.levels.begin();
    if (level == unrelated_level) {
      const auto category = pool.lone ? std::optional(1 - *pool.lone) : std::nullopt;
      std::generate_n(std::back_inserter(items), count, [&] {
        return Item{.features = kind.unrelated(random), .category = category, .details = details};
      });
      continue;
    }
    for (std::size_t category = 0; category < pool.prototypes.size(); ++category) {
      const models::Stimulus& prototype = pool.prototypes[category];
      std::generate_n(std::back_inserter(items), pool.has_structure(category) ? count : 0, [&] {
        return Item{.features = index < kind.levels.size() ? kind.distorted(prototype, index, random) : prototype,
                    .category = category,
                    .details = details};
      });
    }
  }
  return items;
}

std::vector<Item> draw_fresh(const ItemChoice& choice, const ItemPool& pool, std::set<Code>& used,
                             models::RandomStream& random) {
  if (!choice.fresh_levels.empty()) return draw_at_levels(choice.fresh_levels, pool, random);
  std::set<Code> used_here;
  if (!choice.fresh_distances.empty())
    return draw_at_distances(choice, pool, choice.fresh_may_recur ? used_here : used, random);
  if (choice.fresh_each > 0 && pool.normals.empty()) {
    throw InputError(
        R"(With continuous features, fresh items are drawn around a structure's "means". Without them, list "transfer" items.)");
  }
  std::vector<Item> fresh;
  for (std::size_t category = 0; category < pool.normals.size(); ++category) {
    for (std::size_t i = 0; i < choice.fresh_each; ++i)
      fresh.push_back({pool.normals[category].draw(random), category});
  }
  return fresh;
}

}  // namespace

std::optional<std::size_t> sole_least(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  const auto least = std::ranges::min_element(values);
  const auto ties = [&](double value) { return value - *least <= 1e-9 * std::abs(*least) + 1e-11; };
  if (std::ranges::count_if(values, ties) > 1) return std::nullopt;
  return least - values.begin();
}

std::optional<std::size_t> category_of(const models::Stimulus& item, const ItemPool& pool) {
  if (pool.lone && !pool.prototypes.empty()) return a_or_not_a(item, pool.prototypes.front(), *pool.lone);
  return pool.normals.empty() ? nearest_prototype(item, pool.prototypes) : likeliest_category(item, pool.normals);
}

std::vector<FeatureRange> extent_of(const ItemPool& pool) {
  std::vector<FeatureRange> extent;
  const auto reach = [&](std::size_t k, FeatureRange range) {
    if (k == extent.size()) extent.push_back(range);
    extent[k] = {std::min(extent[k].low, range.low), std::max(extent[k].high, range.high)};
  };
  const auto include = [&](const models::Stimulus& item) {
    for (std::size_t k = 0; k < item.size(); ++k) reach(k, {item[k], item[k]});
  };
  for (const models::Stimulus& prototype : pool.prototypes) include(prototype);
  for (const Item& item : pool.training) include(item.features);
  for (const Item& item : pool.transfer) include(item.features);
  for (const NormalCategory& normal : pool.normals) {
    for (std::size_t k = 0; k < normal.mean.size(); ++k) reach(k, normal.reach(k));
  }
  return extent;
}

double items_at_distance(std::size_t features, std::size_t distance) {
  double count = 1;
  for (std::size_t i = 0; i < distance; ++i) count = count * (features - i) / (i + 1.0);
  return count;
}

std::vector<models::Stimulus> binary_items(std::size_t features, std::size_t most_features,
                                           models::RandomStream& random) {
  std::set<models::Stimulus> items;
  for (std::size_t number = 0; number < 1U << std::min(features, most_features); ++number) {
    models::Stimulus item(features);
    for (std::size_t k = 0; k < features; ++k)
      item[k] = features > most_features ? random.below(2) : (number >> k) & 1U;
    items.insert(std::move(item));
  }
  return {items.begin(), items.end()};
}

ItemPool pool_around(const Code& prototype, const std::vector<Code>& first, const std::vector<Code>& second) {
  const Code opposite = recoded(Code(prototype.size(), '0'), prototype);
  ItemPool pool{.prototypes = {features_of(prototype), features_of(opposite)}};
  for (const Code& typical : first) pool.training.push_back({features_of(recoded(typical, prototype)), 0, true});
  for (const Code& typical : second) pool.training.push_back({features_of(recoded(typical, opposite)), 1, true});
  return pool;
}

ItemPool draw_pool(const Structure& structure, models::RandomStream& random) {
  if (auto sets = structure.training_sets; !sets.empty()) {
    random.shuffle(sets);
    return pool_around(structure.first_prototypes[random.below(structure.first_prototypes.size())], sets[0], sets[1]);
  }
  ItemPool pool = structure.listed;
  while (pool.prototypes.size() < structure.drawn_prototypes)
    pool.prototypes.push_back(pool.lone && !pool.prototypes.empty() ? pool.prototypes.front()
                                                                    : pool.distortions.unrelated(random));
  for (Item& item : draw_at_levels(structure.training_levels, pool, random))
    pool.training.emplace_back(std::move(item)).old = true;
  for (std::size_t category = 0; category < pool.normals.size(); ++category) {
    const NormalCategory& normal = pool.normals[category];
    for (std::size_t i = 0; i < normal.size; ++i) pool.training.push_back({normal.draw(random), category, true});
  }
  return pool;
}

std::vector<Item> draw_items(const ItemChoice& choice, const ItemPool& pool, std::set<Code>& used,
                             models::RandomStream& random) {
  if ((choice.prototypes || !choice.fresh_distances.empty()) && pool.prototypes.empty()) {
    throw InputError(R"(These items need prototypes. Add "prototypes" to the structure.)");
  }
  if (choice.transfer && pool.transfer.empty()) {
    throw InputError(R"(There are no transfer items. List them under "transfer" in the structure.)");
  }
  if (choice.training && pool.training.empty()) {
    throw InputError(R"(There are no training items. Add a "structure", or show an earlier phase's with "as-in".)");
  }
  std::vector<Item> items = draw_fresh(choice, pool, used, random);
  if (choice.training) items.insert(items.end(), pool.training.begin(), pool.training.end());
  if (choice.transfer) items.insert(items.end(), pool.transfer.begin(), pool.transfer.end());
  for (std::size_t category = 0; choice.prototypes && category < pool.prototypes.size(); ++category) {
    if (!pool.has_structure(category)) continue;
    // A prototype may also be a training or a transfer item.
    const Item prototype = pool.prototype(category);
    const auto is_it = [&](const Item& item) {
      return item.features == prototype.features && (prototype.name.empty() || item.name == prototype.name);
    };
    if (std::ranges::any_of(items, is_it)) continue;
    const auto trained = std::ranges::find_if(pool.training, is_it);
    items.push_back(trained != pool.training.end() ? *trained : prototype);
  }
  return items;
}

}  // namespace kindred
