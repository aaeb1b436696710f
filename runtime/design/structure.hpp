#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/core/random.hpp"

namespace kindred {

// An item as a config writes it: a '0' or '1' for each of the study's features.
using Code = std::string;

struct Item {
  Code code;
  std::optional<std::size_t> category;
  bool old = false;
};

// The items that define one participant's categories.
struct ItemPool {
  std::vector<Code> prototypes;  // one for each category, or none
  std::vector<Item> training;
  std::vector<Item> transfer;  // never trained
};

// Either items listed outright, or, for two categories, a prototype and a pair of sets to draw for each participant.
struct Structure {
  ItemPool listed;
  std::vector<Code> first_prototypes;            // the second category's is the opposite
  std::vector<std::vector<Code>> training_sets;  // 1 is the value that the item's own prototype has
};

// Which items a phase shows.
struct ItemChoice {
  bool training = true;
  bool prototypes = false;
  bool transfer = false;
  std::vector<std::size_t> fresh_distances;  // from each prototype
  std::size_t fresh_each = 0;                // for each distance and category
};

// The category whose prototype is nearest; nothing on a tie.
std::optional<std::size_t> nearest_prototype(const Code& code, const std::vector<Code>& prototypes);

// Two training sets, recoded around `prototype` and its opposite.
ItemPool pool_around(const Code& prototype, const std::vector<Code>& first, const std::vector<Code>& second);
ItemPool draw_pool(const Structure& structure, models::RandomStream& random);

// Fresh items avoid the pool and `used`, and join `used`. Throws InputError, without a place, if the pool cannot supply
// what is asked for; that never depends on `random`.
std::vector<Item> draw_items(const ItemChoice& choice, const ItemPool& pool, std::set<Code>& used,
                             models::RandomStream& random);

}  // namespace kindred
