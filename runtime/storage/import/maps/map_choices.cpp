#include "runtime/storage/import/maps/map_choices.hpp"

#include "runtime/data/role.hpp"

namespace kindred {
namespace {

Json field_of(const Pick& pick) {
  const bool in_name = pick.column == file_name_column;
  if (!in_name && pick.pattern.empty() && pick.values.empty()) return pick.column;
  Json field = in_name ? Json::object({{"file", pick.pattern.empty() ? "{}" : pick.pattern}})
                       : Json::object({{"column", pick.column}});
  if (!in_name && !pick.pattern.empty()) field.set("pattern", pick.pattern);
  Json values = Json::object();
  for (const auto& [value, translation] : pick.values) values.set(value, translation);
  return pick.values.empty() ? field : field.set("values", values);
}

Json one_or_list(const std::vector<Json>& fields) { return fields.size() == 1 ? fields.front() : Json(fields); }

std::vector<Json> fields_of(const MapChoices& choices, Meaning meaning, std::string_view phase) {
  std::vector<Json> fields;
  for (const Pick& pick : choices.picks) {
    if (pick.meaning == meaning && pick.phase == phase) fields.push_back(field_of(pick));
  }
  return fields;
}

// A time's unit stands beside its source, so several columns are joined: only one is ever filled.
Json time_field(const std::vector<Json>& fields, bool milliseconds) {
  Json field = fields.size() > 1 ? Json::object({{"join", fields}, {"with", " "}}) : fields.front();
  if (field.is_text()) field = Json::object({{"column", field}});
  return field.set("unit", milliseconds ? "ms" : "s");
}

void add_picks(Json& map, const MapChoices& choices, std::string_view phase) {
  for (std::size_t index = 0; index < meaning_names.size(); ++index) {
    const auto meaning = static_cast<Meaning>(index);
    const std::vector<Json> fields = fields_of(choices, meaning, phase);
    const std::string_view key = name_of(meaning).key;
    if (fields.empty() || meaning == Meaning::link || meaning == Meaning::keep) continue;
    if (meaning == Meaning::feature) {
      map.set("features", fields);
    } else if (meaning == Meaning::code || meaning == Meaning::numbers || meaning == Meaning::name) {
      map.set("features", Json::object({{key, one_or_list(fields)}}));
    } else {
      map.set(key, meaning == Meaning::rt ? time_field(fields, choices.milliseconds) : one_or_list(fields));
    }
  }
  Json keep = Json::object();
  for (const Pick& pick : choices.picks) {
    if (pick.meaning != Meaning::keep || pick.phase != phase) continue;
    Json values = Json::list();
    for (const auto& value : pick.values) values.add(value.first);
    keep.set(pick.column, values);
  }
  if (!keep.members().empty()) map.set("keep", keep);
}

Json look_up_of(const MapChoices& choices) {
  const std::vector<Json> links = fields_of(choices, Meaning::link, "");
  Json on = Json::object();
  for (std::size_t i = 0; i < std::min(links.size(), choices.item_table_keys.size()); ++i)
    on.set(choices.item_table_keys[i], links[i]);
  Json look_up = Json::object(
      {{"file", choices.item_table}, {"on", links.size() == choices.item_table_keys.size() ? on : Json::object()}});
  return choices.item_table_headless.empty() ? look_up : look_up.set("columns", choices.item_table_headless);
}

void read_picks(const Json& field, Meaning meaning, const std::string& phase, MapChoices& choices) {
  if (const Json* const parts = field.is_object() ? field.find("join") : &field; parts != nullptr && parts->is_list()) {
    for (const Json& part : parts->items()) read_picks(part, meaning, phase, choices);
    return;
  }
  if (field.is_object() && field.find("value") != nullptr) {
    choices.fixed_phase = field.at("value").text();
    return;
  }
  Pick& pick = choices.picks.emplace_back(Pick{.meaning = meaning, .phase = phase});
  const Json* const file = field.is_object() ? field.find("file") : nullptr;
  pick.column =
      file != nullptr ? std::string(file_name_column) : (field.is_object() ? field.at("column") : field).text();
  if (!field.is_object()) return;
  if (const Json* const pattern = file != nullptr ? file : field.find("pattern")) pick.pattern = pattern->text();
  if (const Json* const values = field.find("values")) {
    for (const Json& value : values->members()) pick.values[value.key()] = value.text();
  }
}

void read_all_picks(const Json& map, const std::string& phase, MapChoices& choices) {
  const Json* const features = map.find("features");
  if (features != nullptr && features->is_list()) read_picks(*features, Meaning::feature, phase, choices);
  for (std::size_t index = 0; index + 1 < meaning_names.size(); ++index) {
    const std::string_view key = meaning_names[index].key;
    const Json* field = map.find(key);
    if (field == nullptr && features != nullptr && features->is_object()) field = features->find(key);
    if (field != nullptr) read_picks(*field, static_cast<Meaning>(index), phase, choices);
  }
  if (const Json* const rt = map.find("rt")) choices.milliseconds = rt->at("unit").text() == "ms";
  if (const Json* const keep = map.find("keep")) {
    for (const Json& column : keep->members()) {
      Pick& pick = choices.picks.emplace_back(Pick{.meaning = Meaning::keep, .column = column.key(), .phase = phase});
      for (const std::string& value : column.texts()) pick.values[value];
    }
  }
}

}  // namespace

Json map_of(const MapChoices& choices) {
  Json map = Json::object();
  if (!choices.sheet.empty()) map.set("sheet", choices.sheet);
  if (!choices.headless.empty()) map.set("columns", choices.headless);
  map.set("participant", Json()).set("phase", Json::object({{"value", choices.fixed_phase}}));
  if (!choices.has(Meaning::feature) && !choices.has(Meaning::code) && !choices.has(Meaning::numbers) &&
      !choices.has(Meaning::name))
    map.set("features", Json());
  if (!choices.has(Meaning::category) && !(choices.has(Meaning::response) && choices.has(Meaning::correct)))
    map.set("category", Json());
  if (!choices.has(Meaning::response) && !choices.has(Meaning::correct)) map.set("response", Json());
  add_picks(map, choices, "");
  if (!choices.item_table.empty()) map.set("look-up", look_up_of(choices));
  Json phases = Json::object();
  for (const std::string_view phase : role_names) {
    Json own = Json::object();
    add_picks(own, choices, phase);
    if (!own.members().empty()) phases.set(phase, own);
  }
  return phases.members().empty() ? map : map.set("phases", phases);
}

std::optional<MapChoices> choices_in(const Json& map) {
  MapChoices choices;
  try {
    if (const Json* const sheet = map.find("sheet")) choices.sheet = sheet->text();
    if (const Json* const names = map.find("columns")) choices.headless = names->texts();
    read_all_picks(map, "", choices);
    if (const Json* const phases = map.find("phases")) {
      for (const Json& own : phases->members()) read_all_picks(own, own.key(), choices);
    }
    if (const Json* const table = map.find("look-up")) {
      choices.item_table = table->at("file").text();
      if (const Json* const names = table->find("columns")) choices.item_table_headless = names->texts();
      for (const Json& key : table->at("on").members()) {
        choices.item_table_keys.push_back(key.key());
        read_picks(key, Meaning::link, "", choices);
      }
    }
  } catch (const InputError&) {
    return std::nullopt;
  }
  return map_of(choices).compact() == map.compact() ? std::optional(choices) : std::nullopt;
}

}  // namespace kindred
