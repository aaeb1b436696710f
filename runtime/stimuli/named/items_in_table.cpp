#include "runtime/stimuli/named/items_in_table.hpp"

#include <fmt/format.h>

#include <set>

#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"

namespace kindred {

ItemsInTable::ItemsInTable(const Json& section, const std::filesystem::path& config_folder) {
  if (section.is_object()) section.allow_keys({"file", "features"});
  const Json& file = section.is_object() ? section.at("file") : section;
  const Json* const wanted = section.is_object() ? section.find("features") : nullptr;
  if (wanted != nullptr) config::read_list(*wanted, 1, models::max_features, "columns");
  feature_type = FeatureType::listed;
  folder = config_folder;
  title = file.text();
  table = read_item_table(folder / file.text(), add_study_file(file, folder, files).contents(),
                          wanted != nullptr ? wanted->texts() : std::vector<std::string>());
  if (wanted != nullptr && table.feature_names != wanted->texts())
    wanted->fail(fmt::format("{} lacks these columns. Name them as its header does.", title));

  std::set<std::string> names;
  for (Json& row : table.rows) {
    const Json* const picture = row.find("picture");
    const std::filesystem::path path = picture != nullptr ? picture->text() : "";
    if (picture == nullptr && row.find("name") == nullptr) row.fail("This item has no name and no picture. Give one.");
    if (row.find("name") == nullptr) row.set("name", Json(path.stem().string()).placed_at(row.place()));
    const std::string name = row.at("name").text();
    if (!names.insert(key_in_a_table(name)).second)
      row.fail(fmt::format(R"(An earlier item is called "{}" too. Give each its own name.)", name));
    if (path.empty()) continue;
    const Json beside_table = (std::filesystem::path(file.text()).parent_path() / path).generic_string();
    pictures[name] = add_picture_file(beside_table.placed_at(row.place()), folder, files);
  }
  // A blank cell among pictures would put the item's name, which often holds its category, on the screen.
  for (const Json& row : table.rows) {
    if (!pictures.empty() && is_word(row.at("name").text()))
      row.fail("This item has no picture, and others do. Add it.");
  }
}

std::string ItemsInTable::describe(const FeatureMapping& mapping) const {
  return fmt::format("  {}, {}\n", counted(table.rows.size(), pictures.empty() ? "word" : "picture"),
                     mapping.feature_names.empty()
                         ? "with no features, so that no model can be fitted"
                         : fmt::format("with the features {}", fmt::join(mapping.feature_names, ", ")));
}

}  // namespace kindred
