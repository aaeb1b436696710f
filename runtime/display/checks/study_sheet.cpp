#include "runtime/display/checks/study_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kindred {
namespace {

constexpr std::size_t most_sheet_items = 64;
constexpr std::size_t most_sampled_items = 20;

SheetItem sheet_item(const Appearance& appearance, const Item& item, std::string label) {
  SheetItem drawn{appearance.show(item.features).displayed, std::move(label), item.name};
  drawn.label += appearance.set->caption(drawn.displayed);
  // A word is its own label.
  if (appearance.set->is_word(item.name)) drawn.label.clear();
  return drawn;
}

// If the items run through a grid of two features, row by row, the length of its rows.
std::optional<std::size_t> grid_row_length(const std::vector<Item>& items) {
  if (items.front().features.size() != 2) return std::nullopt;
  const auto on_first_row = [&](const Item& item) { return item.features[0] == items.front().features[0]; };
  const std::size_t length = std::ranges::find_if_not(items, on_first_row) - items.begin();
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (items[index].features[1] != items[index % length].features[1]) return std::nullopt;
  }
  return length > 1 ? std::optional(length) : std::nullopt;
}

}  // namespace

std::vector<SheetGroup> sheet_groups(const Study& study, const Cell& cell) {
  const Appearance& appearance = study.appearance;
  const bool named = appearance.set->feature_type == FeatureType::absent;
  models::RandomStream random(models::StreamKey(0));
  const ItemPool pool = draw_pool(cell.structure, random);
  // Numbers in full would be wider than the picture.
  const auto drawn = [&](const Item& item) { return sheet_item(appearance, item, appearance.name_of(item, 4)); };

  std::vector<SheetGroup> groups;
  const auto add_group = [&](const std::string& title, std::vector<SheetItem> items, std::size_t most) {
    const bool cut = !named && items.size() > most;
    if (cut) items.resize(most);
    groups.push_back({fmt::format("{}{}{}", cell.condition.empty() ? "" : cell.name() + ": ", title,
                                  cut ? fmt::format(" (the first {})", most) : ""),
                      std::move(items)});
  };
  for (std::size_t category = 0; category < study.categories.size(); ++category) {
    std::vector<SheetItem> items;
    if (!pool.prototypes.empty()) items.push_back(sheet_item(appearance, {pool.prototypes[category]}, "prototype"));
    for (const Item& item : named ? pool.transfer : pool.training) {
      if (item.category == category) items.push_back(drawn(item));
    }
    add_group(study.categories[category] + (cell.structure.is_drawn() ? ", for one participant" : ""), std::move(items),
              pool.normals.empty() ? most_sheet_items : most_sampled_items);
  }
  if (named || pool.transfer.empty()) return groups;
  std::vector<SheetItem> transfer(pool.transfer.size());
  std::ranges::transform(pool.transfer, transfer.begin(), drawn);
  add_group("Transfer items", std::move(transfer), most_sheet_items);
  groups.back().row_length = grid_row_length(pool.transfer);
  return groups;
}

}  // namespace kindred
