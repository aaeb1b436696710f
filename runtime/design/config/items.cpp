// One item, as a config or a table's row gives it.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/feature_columns.hpp"
#include "runtime/design/config/sections.hpp"

namespace kindred::config {
namespace {

// Tables are forgiven their letter case.
Item named_item(const Json& json, const TaskPlan& task) {
  const std::vector<Item>& items = task.structure.named;
  auto found = std::ranges::find(items, json.text(), &Item::name);
  if (found == items.end())
    found =
        std::ranges::find(items, spelling_key(json.text()), [](const Item& item) { return spelling_key(item.name); });
  if (found != items.end()) return *found;
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), &Item::name);
  json.fail(fmt::format(R"("{}" is not known here. {:.300})", json.text(), suggestion(json.text(), names)));
}

Item item_with(const models::Stimulus& features, const TaskPlan& task) {
  const auto named = std::ranges::find(task.structure.named, features, &Item::features);
  return named != task.structure.named.end() ? *named : Item{features};
}

Item item_in_columns(const Json& features, const TaskPlan& task) {
  const Appearance& appearance = task.appearance;
  const models::Stimulus item = features.numbers();
  if (item.size() != appearance.feature_names.size()) {
    features.fail(fmt::format("This item has {}, and the stimuli have {}. {}", counted(item.size(), "feature"),
                              appearance.feature_names.size(), restore_codes));
  }
  if (appearance.set->feature_type == FeatureType::continuous)
    check_ranges({.prototypes = {item}}, appearance, features);
  if (appearance.set->feature_type == FeatureType::binary && !models::is_binary(item))
    features.fail("These stimuli have two values on each feature. Write each as 0 or 1.");
  return item_with(item, task);
}

std::size_t category_in_cell(const Json& cell, const std::vector<std::string>& categories) {
  const auto found = std::ranges::find(categories, spelling_key(cell.text()), spelling_key);
  return found != categories.end() ? found - categories.begin() : cell.one_of(categories);
}

}  // namespace

void check_ranges(const ItemPool& pool, const Appearance& appearance, const Json& place) {
  const std::string reach =
      pool.normals.empty() ? "" : fmt::format(" Items are drawn up to {} SD from their mean.", normal_reach_in_sds);
  const std::string objection = appearance.set->objection_to_ranges(appearance.shown_extent(extent_of(pool)), reach);
  if (!objection.empty()) place.fail(objection);
}

Item read_item(const Json& json, const TaskPlan& task) {
  const Appearance& appearance = task.appearance;
  const std::size_t features = appearance.feature_names.size();
  const bool continuous = appearance.set->feature_type == FeatureType::continuous;
  const bool code = !continuous && json.is_text() && json.text().size() == features && is_binary_code(json.text());
  if (appearance.set->goes_by_name() || (json.is_text() && !code && !task.structure.named.empty()))
    return named_item(json, task);
  if (continuous) {
    const models::Stimulus item = read_numbers(json, features);
    check_ranges({.prototypes = {item}}, appearance, json);
    return item_with(item, task);
  }
  if (!code) {
    json.fail(fmt::format(R"({} is not an item. Write a 0 or 1 for each of the {} features, in quotes: "{}".)",
                          json.compact(), features, Code(features, '1')));
  }
  return item_with(features_of(json.text()), task);
}

ItemTable read_table(const Json& file, const TaskContext& context) {
  return read_item_table(context.folder / file.text(), add_study_file(file, context.folder, context.files).contents(),
                         context.task.appearance.feature_names);
}

Item read_row(const Json& row, const TaskPlan& task) {
  const Json* const features = task.appearance.set->goes_by_name() ? nullptr : row.find("features");
  if (features == nullptr && row.find("name") == nullptr) row.fail(R"(This row names no item. Fill in its "name".)");
  Item item = features != nullptr ? item_in_columns(*features, task) : read_item(row.at("name"), task);
  if (features != nullptr && row.find("name") != nullptr) item.name = row.at("name").text();
  if (const Json* const category = row.find("category")) item.category = category_in_cell(*category, task.categories);
  if (const Json* const times = row.find("times")) item.times = times->whole(0, 1000);
  if (const Json* const validity = row.find("validity")) item.validity = validity->number(0, 1);
  for (const Json& extra : row.at("extras").members()) {
    std::erase_if(item.details, [&](const auto& detail) { return detail.first == extra.key(); });
    item.details.emplace_back(extra.key(), extra.text());
  }
  return item;
}

}  // namespace kindred::config
