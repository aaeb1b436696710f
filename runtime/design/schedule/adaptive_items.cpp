// The part of PhaseItems that readies an adaptive test.
#include <algorithm>
#include <cmath>

#include "models/core/errors.hpp"
#include "runtime/design/schedule/phase_items.hpp"
#include "runtime/design/structure/grid.hpp"

namespace kindred {
namespace {

// Evenly spaced over the range of the structure's items, for one or two features.
std::vector<models::Stimulus> grid_within(const std::vector<FeatureRange>& extent) {
  const std::vector<std::size_t> points(extent.size(), extent.size() == 1 ? 64 : 24);
  std::vector<models::Stimulus> items = grid_over(extent, points, 6);
  for (models::Stimulus& item : items) {
    for (std::size_t k = 0; k < item.size(); ++k) item[k] = std::clamp(item[k], extent[k].low, extent[k].high);
  }
  return items;
}

}  // namespace

// The fixed trials all come before the test can stop, so that everyone has every one of them.
DrawnBlocks PhaseItems::with_room_for_choices(const PhasePlan& plan, const std::vector<DrawnTrial>& fixed) {
  const AdaptivePlan& adaptive = plan.adaptive.value();
  std::vector<int> is_fixed(fixed.size(), 1);
  is_fixed.resize(fixed.size() + (adaptive.rules.stop_at ? adaptive.rules.min_trials : adaptive.trials));
  random_.shuffle(is_fixed);
  is_fixed.resize(fixed.size() + adaptive.trials);
  if (is_fixed.size() < plan.blocks)
    throw InputError(R"(There are too few trials to fill every block. Lower "blocks".)");
  DrawnBlocks blocks(plan.blocks);
  auto next_fixed = fixed.begin();
  for (std::size_t i = 0; i < is_fixed.size(); ++i)
    blocks[i * plan.blocks / is_fixed.size()].push_back(is_fixed[i] == 1 ? *next_fixed++ : DrawnTrial());
  return blocks;
}

std::vector<Item> PhaseItems::every_possible_item() {
  std::vector<Item> items = pool_.training;
  items.insert(items.end(), pool_.transfer.begin(), pool_.transfer.end());
  for (std::size_t category = 0; category < pool_.prototypes.size(); ++category)
    items.push_back(pool_.prototype(category));

  const std::size_t features = task_.appearance.feature_names.size();
  const FeatureType type = task_.appearance.set->feature_type;
  std::vector<models::Stimulus> others;
  if (type == FeatureType::binary) others = binary_items(features, 10, random_);
  if (type == FeatureType::continuous && features <= 2 && !items.empty()) others = grid_within(extent_of(pool_));
  for (models::Stimulus& item : others) {
    // Another phase's fresh items must stay fresh.
    if (type != FeatureType::binary || !used_.contains(code_of(item)))
      items.push_back({item, category_of(item, pool_)});
  }
  return items;
}

std::vector<Item> PhaseItems::adaptive_pool(std::size_t phase, const std::function<bool(const Item&)>& can_be_shown) {
  const AdaptivePlan& adaptive = task_.phases[phase].adaptive.value();
  std::vector<Item> pool = shown_[phase];
  std::set<ItemKey> passed_over;
  for (const Item& item : pool) passed_over.insert(task_.appearance.key_of(item));
  // What a recognition test calls new must not have been seen here.
  for (std::size_t later = phase + 1; !adaptive.pool && later < shown_.size(); ++later) {
    for (const Item& item : shown_[later]) {
      if (task_.phases[later].phase.role == Role::recognition && !item.old)
        passed_over.insert(task_.appearance.key_of(item));
    }
  }
  for (const Item& item : adaptive.pool ? select(*adaptive.pool) : every_possible_item()) {
    if ((adaptive.pool || can_be_shown(item)) && passed_over.insert(task_.appearance.key_of(item)).second)
      pool.push_back(item);
  }
  return pool;
}

}  // namespace kindred
