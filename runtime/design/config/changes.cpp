// How a condition, a factor's level or a task changes a config.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"

namespace kindred::config {
namespace {

constexpr std::size_t max_tasks = 12;

// These are changed key by key, and the next entry by entry. Any other value is replaced whole.
constexpr std::array<std::string_view, 8> merged_sections{"structure", "generate",       "continue", "language",
                                                          "equipment", "counterbalance", "timing",   "feedback"};
constexpr std::array<std::string_view, 6> named_lists{"phases",       "categories",    "tasks",
                                                      "before-tasks", "between-tasks", "after-tasks"};

std::vector<std::string> keys_that_tasks_change() {
  return {"stimuli", "categories", "structure", "phases", "counterbalance"};
}

bool is_merged(const Json& change) {
  return change.is_object() && std::ranges::count(merged_sections, change.key()) > 0;
}
bool goes_by_names(const Json& change) {
  return change.is_object() && std::ranges::count(named_lists, change.key()) > 0;
}

// A phase without a name goes by its role or, if it is the first to be practice, by "practice".
std::vector<std::string> entry_names(const std::vector<Json>& entries) {
  std::vector<std::string> names;
  for (const Json& entry : entries) {
    const bool practice = read_flag(entry, "practice") && std::ranges::count(names, "practice") == 0;
    const Json* const name = entry.find("name");
    if (name != nullptr || entry.find("role") == nullptr) {
      names.push_back(trimmed(entry.at("name").text()));
    } else {
      names.push_back(practice ? "practice" : entry.at("role").text());
    }
  }
  return names;
}

std::size_t entry_meant(const Json& change, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, change.key());
  if (found == names.end())
    change.fail(fmt::format(R"(There is no "{}" to change. {})", change.key(), suggestion(change.key(), names)));
  if (std::ranges::count(names, change.key()) > 1)
    change.fail(fmt::format(R"(More than one entry goes by "{}". Give the one that is meant a "name".)", change.key()));
  return found - names.begin();
}

Json with_change(Json json, const Json& change);

Json with_changes(Json json, const Json& changes) {
  for (const Json& change : changes.members()) json = with_change(std::move(json), change);
  return json;
}

Json with_entries_changed(const Json& list, const Json& changes) {
  std::vector<Json> entries = list.items();
  const std::vector<std::string> names = entry_names(entries);
  for (const Json& change : changes.members()) {
    Json& entry = entries[entry_meant(change, names)];
    entry = change.is_null() ? Json() : with_changes(entry, change);
  }
  std::erase_if(entries, [](const Json& entry) { return entry.is_null(); });
  return list.with_items(std::move(entries));
}

// A null that removes nothing stays, to be refused as it is anywhere else.
Json with_change(Json json, const Json& change) {
  const std::string& key = change.key();
  const Json* const before = json.find(key);
  if (goes_by_names(change) && before == nullptr)
    change.fail(fmt::format(R"(There are no "{}" to change. Write them here, as a list in [ ].)", key));
  if (before == nullptr) return json.set(key, change);
  if (change.is_null()) return json.erase(key);
  if (goes_by_names(change)) return json.set(key, with_entries_changed(*before, change));
  return json.set(key, is_merged(change) && before->is_object() ? with_changes(*before, change) : change);
}

void lay_over(TaskConfig& task, const Json& layer, const std::vector<std::string>& keys) {
  for (const Json& change : layer.members()) {
    if (change.is_null()) change.fail("Found null. Write a value, or remove the key to get its default.");
    if (change.key() != "tasks" && std::ranges::count(keys, change.key()) > 0)
      task.config = with_change(std::move(task.config), change);
  }
  if (layer.find("structure") != nullptr || task.config.find("structure") == nullptr) task.owner = layer;
}

std::vector<TaskConfig> listed_tasks(const Json& list, const TaskConfig& shared) {
  std::vector<std::string> keys = keys_that_tasks_change();
  keys.emplace_back("name");
  std::vector<std::string> names;
  std::vector<TaskConfig> tasks;
  for (const Json& task : read_list(list, 1, max_tasks, "tasks")) {
    task.allow_keys(keys);
    tasks.emplace_back(shared).name = read_name(task.at("name"), names);
    lay_over(tasks.back(), task, keys_that_tasks_change());
  }
  return tasks;
}

void change_tasks(std::vector<TaskConfig>& tasks, const Json& changes) {
  for (const Json& change : changes.members()) {
    std::vector<std::string> names(tasks.size());
    std::ranges::transform(tasks, names.begin(), &TaskConfig::name);
    if (names.front().empty()) changes.fail(R"(There are no "tasks" to change. Write them here, as a list in [ ].)");
    const auto task = tasks.begin() + static_cast<std::ptrdiff_t>(entry_meant(change, names));
    if (change.is_null()) {
      if (tasks.size() == 1) change.fail("This removes the last task. Keep one.");
      tasks.erase(task);
    } else {
      change.allow_keys(keys_that_tasks_change());
      lay_over(*task, change, keys_that_tasks_change());
    }
  }
}

bool lists_tasks(const Json& layer) { return layer.find("tasks") != nullptr && !layer.at("tasks").is_object(); }

void refuse_undoing_within(const Json& earlier, const Json& later, bool by_name) {
  for (const Json& change : later.members()) {
    const auto before = std::ranges::find(earlier.members(), change.key(), &Json::key);
    if (before == earlier.members().end()) continue;
    if (!(by_name ? change.is_object() : is_merged(change) || goes_by_names(change))) {
      change.fail(
          fmt::format("Another factor changes this too ({}), and would be undone. Leave it to one of them, or "
                      R"(write out each combination under "conditions".)",
                      before->place()));
    }
    if (before->is_object()) refuse_undoing_within(*before, change, !by_name && goes_by_names(change));
  }
}

}  // namespace

std::vector<std::string> keys_that_conditions_change() {
  std::vector<std::string> keys = keys_that_tasks_change();
  keys.insert(keys.end(), {"tasks", "continue", "thanks", "language", "equipment"});
  keys.insert(keys.end(), {"before-tasks", "between-tasks", "after-tasks"});
  return keys;
}

Json without_changes(Json config) {
  for (const std::string_view key : {"conditions", "factors", "tasks"}) {
    if (config.find(key) != nullptr) config.erase(key);
  }
  return config;
}

// The tasks are those of the last layer that lists any. They change what came before them, and later layers change
// them.
std::vector<TaskConfig> task_configs(const Json& config, std::span<const Json> layers) {
  TaskConfig shared{.config = without_changes(config),
                    .owner = config.find("structure") != nullptr ? config.at("structure") : config};
  const auto last_list = std::find_if(layers.rbegin(), layers.rend(), lists_tasks);
  const auto after_list = last_list.base();
  for (const Json& layer : std::span(layers.begin(), after_list))
    lay_over(shared, layer, keys_that_conditions_change());
  const Json* const list = (last_list != layers.rend() ? *last_list : config).find("tasks");
  std::vector<TaskConfig> tasks = list != nullptr ? listed_tasks(*list, shared) : std::vector{shared};
  for (const Json& layer : std::span(after_list, layers.end())) {
    for (TaskConfig& task : tasks) lay_over(task, layer, keys_that_conditions_change());
    if (const Json* const changes = layer.find("tasks")) change_tasks(tasks, *changes);
  }
  return tasks;
}

void refuse_undoing(const Json& earlier, const Json& later) {
  refuse_undoing_within(earlier, Json(later).erase("name").erase("weight").erase("versions"), false);
}

}  // namespace kindred::config
