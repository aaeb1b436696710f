#include "runtime/storage/import/table_map.hpp"

#include <fmt/format.h>

#include "runtime/common/codes.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/feature_columns.hpp"
#include "runtime/storage/import/trial_gatherer.hpp"

namespace kindred {
namespace {

std::string cell_text(const Json& json) {
  if (json.is_list() || json.is_object()) json.fail("Write a text or a number.");
  return json.is_text() ? trimmed(json.text()) : json.compact();
}

std::set<std::string> cell_keys(const Json& json) {
  if (!json.is_list()) return {spelling_key(cell_text(json))};
  std::set<std::string> keys;
  for (const Json& value : json.items()) keys.insert(spelling_key(cell_text(value)));
  return keys;
}

models::Stimulus listed_item(const Json& json) {
  std::optional<models::Stimulus> item = json.is_text() ? digits_of(json.text()) : std::nullopt;
  if (json.is_list()) item = json.numbers();
  if (!item || item->empty() || item->size() > models::max_features) {
    json.fail(fmt::format(R"(Write a code in quotes, such as "0110", or a list of numbers, with up to {} features.)",
                          models::max_features));
  }
  return *item;
}

class MapReader {
 public:
  TableMap read(const Json& json, const std::filesystem::path& folder) && {
    json.allow_keys({"columns", "participant", "phase", "features", "category", "response", "rt", "condition",
                     "segment", "task", "block", "trial", "count", "keep", "training", "prototypes", "probability"});
    for (const char* key : {"participant", "phase", "features", "category", "response"}) {
      if (json.find(key) == nullptr) json.fail(fmt::format(R"(Fill in "{}": say where the table has it.)", key));
    }
    json.refuse_nulls();
    for (const auto& [key, field] : {std::pair("participant", &map_.participant),
                                     {"phase", &map_.phase},
                                     {"category", &map_.category},
                                     {"response", &map_.response},
                                     {"condition", &map_.condition},
                                     {"segment", &map_.segment},
                                     {"task", &map_.task}}) {
      if (const Json* given = json.find(key)) *field = read_field(*given);
    }
    for (MapField* const name : {&map_.participant, &map_.condition, &map_.segment, &map_.task}) name->joint = "-";
    for (const auto& [key, name] : {std::pair("block", &map_.block), {"trial", &map_.trial}, {"count", &map_.count}}) {
      if (const Json* given = json.find(key)) *name = column(*given);
    }
    if (const Json* rt = json.find("rt")) {
      rt->allow_keys({"column", "unit"});
      map_.rt = column(rt->at("column"));
      map_.rt_unit = rt->at("unit").one_of({"s", "ms"}) == 0 ? 1 : 0.001;
    }
    if (const Json* judgment = json.find("probability")) {
      judgment->allow_keys({"column", "of", "unit"});
      map_.probability = column(judgment->at("column"));
      map_.probability_of = cell_text(judgment->at("of"));
      map_.certainty = judgment->at("unit").one_of({"share", "percent"}) == 0 ? 1 : 100;
    }
    read_features(json.at("features"), folder);
    if (const Json* keep = json.find("keep")) map_.keep = read_filter(*keep);
    read_items(json.find("training"), map_.training_where, map_.training_items);
    read_items(json.find("prototypes"), map_.prototypes_where, map_.prototypes);
    if (const Json* names = json.find("columns")) read_headless(*names);
    if (map_.columns.empty()) json.fail("This map reads no column. Name the one that holds the response.");
    return std::move(map_);
  }

 private:
  std::string use_column(const std::string& typed) {
    std::string name = ascii_lower(trimmed(typed));
    if (std::ranges::count(map_.columns, name) == 0) map_.columns.push_back(name);
    return name;
  }

  std::string column(const Json& json) {
    if (trimmed(json.text()).empty()) json.fail("Name a column.");
    return use_column(json.text());
  }

  CsvRow columns(const Json& json) {
    if (!json.is_list()) return {column(json)};
    CsvRow names;
    for (const Json& name : json.items()) names.push_back(column(name));
    if (names.empty()) json.fail("Name a column.");
    return names;
  }

  MapField read_field(const Json& json) {
    if (!json.is_object()) return {json.key(), columns(json)};
    json.allow_keys({"column", "file", "value", "pattern", "values", "missed"});
    const Json* const in_column = json.find("column");
    const Json* const in_file = json.find("file");
    const Json* const fixed = json.find("value");
    if (std::ranges::count(std::vector{in_column, in_file, fixed}, nullptr) != 2)
      json.fail(R"(Give one of "column", "file" and "value".)");
    if (in_file != nullptr && json.find("pattern") != nullptr)
      json.at("pattern").fail(R"("file" is a pattern already. Give just that one.)");
    MapField field{.name = json.key(),
                   .columns = in_column != nullptr ? columns(*in_column) : CsvRow(),
                   .in_file_name = in_file != nullptr,
                   .fixed = fixed != nullptr ? cell_text(*fixed) : ""};
    if (const Json* pattern = in_file != nullptr ? in_file : json.find("pattern")) {
      field.pattern = pattern->text();
      const std::size_t mark = field.pattern.find("{}");
      if (mark == std::string::npos || mark != field.pattern.rfind("{}"))
        pattern->fail(R"(Mark the wanted part with {}, once: "sub{}_*.csv".)");
    }
    if (const Json* values = json.find("values")) {
      for (const Json& value : values->members()) {
        if (!field.values.emplace(spelling_key(trimmed(value.key())), cell_text(value)).second)
          value.fail("This value is listed twice, in two spellings. Keep one.");
      }
    }
    if (const Json* missed = json.find("missed")) field.missed = cell_keys(*missed);
    return field;
  }

  RowFilter read_filter(const Json& json) {
    RowFilter filter;
    for (const Json& values : json.members()) {
      if (!filter.emplace(use_column(values.key()), cell_keys(values)).second)
        values.fail("This column is listed twice, in two spellings. Put all its values in one list.");
    }
    return filter;
  }

  void read_features(const Json& json, const std::filesystem::path& folder) {
    if (json.is_list()) {
      map_.feature_columns = columns(json);
      if (json.items().size() > models::max_features)
        json.fail(fmt::format("List 1 to {} columns.", models::max_features));
      return;
    }
    json.allow_keys({"code", "name", "items"});
    if ((json.find("code") == nullptr) == (json.find("name") == nullptr) ||
        (json.find("code") != nullptr && json.find("items") != nullptr))
      json.fail(R"(Give a list of columns, a "code", or a "name" with "items".)");
    map_.item = read_field(json.at(json.find("code") != nullptr ? "code" : "name"));
    map_.item.joint = "";
    if (json.find("name") == nullptr) return;
    const Json& items = json.at("items");
    if (items.is_text()) {
      read_look_up(folder / items.text());
    } else {
      for (const Json& item : items.members()) {
        if (!map_.look_up.emplace(spelling_key(item.key()), listed_item(item)).second)
          item.fail("This name is listed twice. Keep one.");
      }
    }
    if (map_.look_up.empty()) items.fail("List the stimuli with their features.");
  }

  void read_look_up(const std::filesystem::path& file) {
    CsvReader table(file, read_file(file), {"name"});
    const FeatureColumns features(table);
    while (table.next()) {
      const std::string name = table.text(table.column("name"));
      if (!map_.look_up.emplace(spelling_key(name), features.read()).second)
        table.fail(fmt::format("\"{}\" is listed twice. Keep one.", name));
    }
  }

  void read_items(const Json* json, RowFilter& where, ItemsByCategory& items) {
    if (json == nullptr) return;
    json->allow_keys({"where", "items"});
    if (json->members().size() != 1) json->fail(R"(Give either "where" or "items".)");
    if (json->find("where") != nullptr) {
      where = read_filter(json->at("where"));
      return;
    }
    for (const Json& category : json->at("items").members()) {
      for (const Json& item : category.items()) items[category.key()].push_back(listed_item(item));
    }
  }

  void read_headless(const Json& json) {
    for (const std::string& name : json.texts()) map_.headless.push_back(ascii_lower(trimmed(name)));
    for (const std::string& name : map_.columns) {
      if (std::ranges::count(map_.headless, name) != 1)
        json.fail(fmt::format(R"(List "{}" here, once. {})", name, suggestion(name, map_.headless)));
    }
  }

  TableMap map_;
};

}  // namespace

std::optional<models::Stimulus> digits_of(std::string_view code) {
  if (code.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  return features_of(code);
}

TableMap read_table_map(const Json& json, const std::filesystem::path& folder) {
  return MapReader().read(json, folder);
}

}  // namespace kindred
