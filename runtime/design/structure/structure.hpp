#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/core/random.hpp"
#include "runtime/common/codes.hpp"
#include "runtime/data/details.hpp"
#include "runtime/design/structure/normal_category.hpp"
#include "runtime/stimuli/distortions.hpp"

namespace kindred {

struct Item {
  models::Stimulus features;
  std::optional<std::size_t> category;
  bool old = false;
  std::string name;                    // if it has one
  std::optional<std::size_t> partner;  // in a pair, the other item's index among those that were paired up
  std::size_t times = 1;               // how often it comes in a pass of training
  double validity = 1;                 // the share of its training trials on which its own category is right
  Details details;                     // from the tables that list it
  std::optional<std::size_t> row;      // in its phase's own list of trials
};

// So many items at one level of distortion: around each prototype or, if they are unrelated to any, in all.
struct LevelCount {
  std::string level;
  std::size_t count = 0;
};

// The items that define one participant's categories.
struct ItemPool {
  std::vector<models::Stimulus> prototypes;  // one for each category, or none
  std::vector<Item> training;
  std::vector<Item> transfer;                // never trained; named items are all here
  std::vector<NormalCategory> normals;       // one for each category, or none; training and fresh items come from them
  std::vector<std::string> prototype_names;  // where items go by name
  std::optional<std::size_t> lone;           // as lone_category
  Distortions distortions;                   // of the stimuli, if the structure uses them

  [[nodiscard]] bool has_structure(std::size_t category) const { return lone.value_or(category) == category; }
  [[nodiscard]] Item prototype(std::size_t category) const {
    Item item{prototypes[category], category, false, prototype_names.empty() ? "" : prototype_names[category]};
    if (!distortions.levels.empty()) item.details.emplace_back(level_column, prototype_level);
    return item;
  }
};

// What is listed is the same for everyone. Each participant gets training items from its normals or, with two
// categories, a prototype and a pair of sets.
struct Structure {
  ItemPool listed;
  std::vector<Code> first_prototypes;            // the second category's is the opposite
  std::vector<std::vector<Code>> training_sets;  // 1 is the value that the item's own prototype has
  std::vector<Item> named;                       // every item that a table names, with what the table says of it
  std::vector<LevelCount> training_levels;       // drawn for each participant
  std::size_t drawn_prototypes = 0;              // likewise: one for each category, or none

  [[nodiscard]] bool is_drawn() const {
    return !training_sets.empty() || !listed.normals.empty() || !training_levels.empty();
  }
};

// Which items a phase shows.
struct ItemChoice {
  bool training = true;
  bool prototypes = false;
  bool transfer = false;
  std::vector<std::size_t> fresh_distances;  // from each prototype; none for items from normal categories
  std::size_t fresh_each = 0;                // for each distance and category
  bool fresh_may_recur = false;              // in other phases and blocks
  std::vector<LevelCount> fresh_levels;      // in place of the three above

  [[nodiscard]] bool has_fresh() const { return fresh_each > 0 || !fresh_levels.empty(); }
};

// The index of the least value; nothing if another equals it but for rounding.
std::optional<std::size_t> sole_least(const std::vector<double>& values);
// The likeliest of the pool's normals or, without them, that of the nearest prototype; nothing on a tie.
std::optional<std::size_t> category_of(const models::Stimulus& item, const ItemPool& pool);
// On each feature, the range of every item that the pool has or could draw.
std::vector<FeatureRange> extent_of(const ItemPool& pool);

// How many binary items differ from any one in just so many features.
double items_at_distance(std::size_t features, std::size_t distance);

// Every item of this many binary features or, beyond `most_features`, as many as that would give, drawn at random.
std::vector<models::Stimulus> binary_items(std::size_t features, std::size_t most_features,
                                           models::RandomStream& random);

// Two training sets, recoded around `prototype` and its opposite.
ItemPool pool_around(const Code& prototype, const std::vector<Code>& first, const std::vector<Code>& second);
ItemPool draw_pool(const Structure& structure, models::RandomStream& random);

// Fresh items avoid the pool and, unless they may recur, avoid and join `used`. Throws InputError, without a place, if
// the pool cannot supply what is asked for; that never depends on `random`.
std::vector<Item> draw_items(const ItemChoice& choice, const ItemPool& pool, std::set<Code>& used,
                             models::RandomStream& random);

}  // namespace kindred
