#include "runtime/storage/import/maps/table_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/common/codes.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/feature_columns.hpp"
#include "runtime/storage/import/maps/field_reader.hpp"

namespace kindred {
namespace {

// What a phase may have of its own.
const std::vector<std::string> trial_keys{"columns", "keep",  "participant", "features",   "category", "response",
                                          "correct", "rt",    "condition",   "segment",    "task",     "visit",
                                          "block",   "trial", "count",       "probability"};

models::Stimulus listed_item(const Json& json) {
  std::optional<models::Stimulus> item = json.is_text() ? digits_of(json.text()) : std::nullopt;
  if (json.is_list()) item = json.numbers();
  if (!item || item->empty() || item->size() > models::max_features) {
    json.fail(fmt::format(R"(Write a code in quotes, such as "0110", or a list of numbers, with up to {} features.)",
                          models::max_features));
  }
  return *item;
}

CsvRow column_names(const Json& json) {
  CsvRow names;
  for (const std::string& name : json.texts()) {
    names.push_back(ascii_lower(trimmed(name)));
    if (!names.back().empty() && std::ranges::count(names, names.back()) > 1)
      json.fail(fmt::format(R"(List "{}" here only once.)", name));
  }
  if (names.empty()) json.fail("Name the columns, in order.");
  return names;
}

// Old and new answer only recognition trials, so a translation into them leaves the other phases' answers alone.
bool means_old_or_new(const MapField& field) {
  if (!field.parts.empty()) return std::ranges::all_of(field.parts, means_old_or_new);
  const auto& listed = field.values.listed();
  return !listed.empty() && std::ranges::all_of(listed, [](const auto& value) {
    return spelling_key(value.second) == old_response || spelling_key(value.second) == new_response;
  });
}

void forget_translations(MapField& field) {
  field.values = {};
  std::ranges::for_each(field.parts, forget_translations);
}

class MapReader {
 public:
  explicit MapReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  TableMap read(const Json& json) && {
    std::vector<std::string> keys = trial_keys;
    keys.insert(keys.end(), {"phase", "phases", "training", "prototypes", "sheet", "wide", "look-up"});
    json.allow_keys(keys);
    require_essentials(json);
    json.refuse_nulls();
    map_.phase = fields_.read(json.at("phase"), {"phase"});
    if (const Json* const sheet = json.find("sheet")) map_.sheet = sheet->text();
    if (const Json* const tables = json.find("look-up")) {
      for (const Json& table : tables->is_list() ? std::span(tables->items()) : std::span(tables, 1))
        read_look_up(table);
    }
    if (const Json* const wide = json.find("wide")) {
      for (const Json& columns : wide->members())
        map_.wide[ascii_lower(trimmed(columns.key()))] = patterns_in(columns).front();
    }
    map_.usual = read_fields(json);
    if (const Json* const phases = json.find("phases")) read_phases(json, *phases);
    read_items(json.find("training"), map_.training_where, map_.training_items);
    read_items(json.find("prototypes"), map_.prototypes_where, map_.prototypes);
    if (means_old_or_new(map_.usual.response) && !means_old_or_new(map_.usual.category)) {
      map_.by_phase.try_emplace(Role::recognition, map_.usual);
      forget_translations(map_.usual.response);
    }
    if (map_.columns.empty()) json.fail("This map reads no column. Name the one that holds the response.");
    return std::move(map_);
  }

 private:
  static void require_essentials(const Json& json) {
    const auto has = [&](const char* key) {
      const Json* const phases = json.find("phases");
      return json.find(key) != nullptr ||
             (phases != nullptr &&
              std::ranges::any_of(phases->members(), [&](const Json& own) { return own.find(key); }));
    };
    for (const char* key : {"participant", "phase", "features", "category", "response"}) {
      // Either of these two follows from the other, and from whether the answer was right.
      const bool follows = (key == std::string_view("category") && has("response")) ||
                           (key == std::string_view("response") && has("category"));
      if (!has(key) && !(follows && has("correct")))
        json.fail(fmt::format(R"(Fill in "{}": say where the table has it.)", key));
    }
  }

  void read_phases(const Json& whole, const Json& phases) {
    phases.allow_keys({"training", "recognition", "categorization"});
    for (const Json& own : phases.members()) {
      own.allow_keys(trial_keys);
      Json merged = whole;
      for (const Json& member : own.members()) merged.set(member.key(), member);
      map_.by_phase[static_cast<Role>(std::ranges::find(role_names, own.key()) - role_names.begin())] =
          read_fields(merged);
    }
  }

  TrialFields read_fields(const Json& json) {
    TrialFields own;
    const auto read = [&](const MapField& kind, const std::vector<std::string>& further_keys = {}) {
      const Json* const given = json.find(kind.name);
      return given != nullptr ? fields_.read(*given, kind, further_keys) : MapField{kind.name};
    };
    own.participant = read({.name = "participant", .joint = "-", .verbatim = true});
    own.category = read({"category"});
    own.response = read({"response"});
    own.correct = read({"correct"});
    for (const auto& [key, field] : {std::pair("condition", &own.condition),
                                     {"segment", &own.segment},
                                     {"task", &own.task},
                                     {"visit", &own.visit}})
      *field = read({.name = key, .joint = "-", .optional = true});
    for (const auto& [key, field] : {std::pair("block", &own.block), {"trial", &own.trial}, {"count", &own.count}})
      *field = read({.name = key, .optional = true});
    if (const Json* const rt = json.find("rt")) {
      own.rt = read({.name = "rt", .optional = true}, {"unit"});
      own.rt_unit = rt->at("unit").one_of({"s", "ms"}) == 0 ? 1 : 0.001;
    }
    if (const Json* const judgment = json.find("probability")) {
      own.probability = read({"probability"}, {"of", "unit"});
      own.probability_of = cell_text(judgment->at("of"));
      own.certainty = judgment->at("unit").one_of({"share", "percent"}) == 0 ? 1 : 100;
    }
    if (const Json* const keep = json.find("keep")) own.keep = fields_.filter(*keep);
    if (const Json* const names = json.find("columns")) own.headless = column_names(*names);
    if (const Json* const features = json.find("features")) own.item = read_features(*features);
    return own;
  }

  ItemFields read_features(const Json& json) {
    using enum ItemFields::Form;
    ItemFields item;
    if (json.is_list()) {
      if (json.items().empty() || json.items().size() > models::max_features)
        json.fail(fmt::format("List 1 to {} columns.", models::max_features));
      for (const Json& feature : json.items()) item.fields.push_back(fields_.read(feature, {"feature"}, {"unordered"}));
      return item;
    }
    json.allow_keys({"code", "numbers", "name", "items", "unordered"});
    const Json* const items = json.find("items");
    const Json* const unordered = json.find("unordered");
    for (const auto& [key, form] : {std::pair("code", code), {"numbers", numbers}, {"name", name}}) {
      if (json.find(key) == nullptr) continue;
      item.form = form;
      item.fields.push_back(fields_.read(json.at(key), {.name = key,
                                                        .joint = form == numbers ? " " : "",
                                                        .whole = form == code ? WholePart::number : WholePart::word,
                                                        .unordered = unordered != nullptr && unordered->boolean()}));
    }
    if (item.fields.size() != 1 || (items != nullptr && item.form != name))
      json.fail(R"(Give a list of columns, a "code", "numbers", or a "name" with "items".)");
    if (items == nullptr) return item;
    if (items->is_text()) return read_item_table(*items, item);
    for (const Json& one : items->members()) {
      if (!item.named.emplace(spelling_key(one.key()), listed_item(one)).second)
        one.fail("This name is listed twice. Keep one.");
    }
    if (item.named.empty()) items->fail("List the stimuli with their features.");
    return item;
  }

  // A short way to say a look-up, for a table that has only keys and features.
  ItemFields read_item_table(const Json& path, const ItemFields& by_name) {
    LookUp table{folder_ / path.text()};
    const MapField& name = by_name.fields.front();
    const std::span<const MapField> parts = name.parts.empty() ? std::span(&name, 1) : name.parts;
    CsvRow wanted{"name", "stimulus", "f1"};
    for (const MapField& part : parts) wanted.push_back(part.text);
    const TableText text = only_table(table.file, table_texts(table.file, read_file(table.file)), {});
    CsvRow header = CsvReader(table.file, text, wanted, CsvReader::Header::likeliest).header();
    const auto has = [&](const std::string& column) { return std::ranges::count(header, column) > 0; };
    if (has("name")) {
      table.keys = {{"name", name}};
    } else if (std::ranges::all_of(parts, has, &MapField::text)) {
      for (const MapField& part : parts) table.keys.emplace_back(part.text, part);
    } else {
      path.fail(R"(This table needs a column "name", or the same columns as the name is read from. Or use "look-up".)");
    }
    std::erase_if(header, [&](const std::string& column) {
      return column.empty() || std::ranges::count(table.keys, column, &std::pair<std::string, MapField>::first) > 0;
    });
    ItemFields item =
        features_among(header, {.name = "feature", .look_up = map_.look_ups.size(), .unordered = name.unordered}, path);
    map_.look_ups.push_back(std::move(table));
    return item;
  }

  ItemFields features_among(CsvRow columns, const MapField& kind, const Json& path) {
    const auto has = [&](const std::string& column) { return std::ranges::count(columns, column) > 0; };
    ItemFields item;
    if (!has("f1") && has("stimulus")) {
      item.form = ItemFields::Form::code;
      columns = {"stimulus"};
    } else if (has("f1")) {
      CsvRow numbered;
      while (has(fmt::format("f{}", numbered.size() + 1))) numbered.push_back(fmt::format("f{}", numbered.size() + 1));
      columns = numbered;
    } else {
      // One that the map reads for something else, such as the category, is no feature.
      std::erase_if(columns, [&](const std::string& column) {
        return column == "category" || std::ranges::count(map_.columns, column) > 0;
      });
      place_among(map_.notices,
                  fmt::format("The features are these columns of {}: {}.", path.text(), fmt::join(columns, ", ")));
    }
    if (columns.empty() || columns.size() > models::max_features)
      path.fail(fmt::format(R"(Besides its keys, this table must have 1 to {} columns of features. Or use "look-up".)",
                            models::max_features));
    for (const std::string& column : columns) {
      item.fields.push_back(kind);
      item.fields.back().source = MapField::Source::column;
      item.fields.back().text = column;
    }
    return item;
  }

  void read_look_up(const Json& json) {
    json.allow_keys({"file", "sheet", "columns", "on"});
    LookUp table{folder_ / json.at("file").text()};
    if (const Json* const sheet = json.find("sheet")) table.sheet = sheet->text();
    if (const Json* const names = json.find("columns")) table.headless = column_names(*names);
    const Json& on = json.at("on");
    if (on.is_object()) {
      for (const Json& key : on.members())
        table.keys.emplace_back(ascii_lower(trimmed(key.key())), fields_.read(key, {.name = key.key(), .joint = ""}));
    } else {
      for (const std::string& key : on.is_list() ? on.texts() : std::vector{on.text()})
        table.keys.emplace_back(ascii_lower(trimmed(key)), fields_.column(key, {key}));
    }
    if (table.keys.empty()) on.fail("Name the columns that a trial and this table have in common.");
    map_.look_ups.push_back(std::move(table));
  }

  void read_items(const Json* json, RowFilter& where, ItemsByCategory& items) {
    if (json == nullptr) return;
    json->allow_keys({"where", "items"});
    if (json->members().size() != 1) json->fail(R"(Give either "where" or "items".)");
    if (json->find("where") != nullptr) {
      where = fields_.filter(json->at("where"));
      return;
    }
    for (const Json& category : json->at("items").members()) {
      for (const Json& item : category.items()) items[category.key()].push_back(listed_item(item));
    }
  }

  std::filesystem::path folder_;
  TableMap map_;
  FieldReader fields_{map_.columns};
};

}  // namespace

std::optional<models::Stimulus> digits_of(std::string_view code) {
  if (code.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  return features_of(code);
}

TableMap read_table_map(const Json& json, const std::filesystem::path& folder) { return MapReader(folder).read(json); }

}  // namespace kindred
