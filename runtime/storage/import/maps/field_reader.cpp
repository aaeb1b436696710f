#include "runtime/storage/import/maps/field_reader.hpp"

#include <algorithm>

#include "runtime/common/text.hpp"

namespace kindred {

std::vector<std::string> patterns_in(const Json& json) {
  std::vector<std::string> patterns = json.is_list() ? json.texts() : std::vector{json.text()};
  const auto marks_one_part = [](const std::string& pattern) {
    return pattern.find("{}") != std::string::npos && pattern.find("{}") == pattern.rfind("{}");
  };
  if (patterns.empty() || !std::ranges::all_of(patterns, marks_one_part))
    json.fail(R"(Mark the wanted part with {}, once: "sub{}_*.csv".)");
  return patterns;
}

std::string FieldReader::use_column(const std::string& typed) {
  std::string name = ascii_lower(trimmed(typed));
  place_among(columns_, name);
  return name;
}

MapField FieldReader::column(const std::string& typed, MapField kind) {
  kind.source = MapField::Source::column;
  kind.text = use_column(typed);
  return kind;
}

MapField FieldReader::joined(std::span<const Json> parts, const MapField& each, const Json& place) {
  if (parts.empty()) place.fail("Name a column.");
  MapField field{.name = each.name,
                 .source = MapField::Source::parts,
                 .joint = each.joint,
                 .optional = each.optional,
                 .verbatim = each.verbatim,
                 .unordered = each.unordered};
  for (const Json& part : parts) field.parts.push_back(read(part, each));
  return field;
}

MapField FieldReader::read(const Json& json, const MapField& kind, const std::vector<std::string>& further_keys) {
  if (json.is_list()) return joined(json.items(), kind, json);
  if (!json.is_object()) {
    if (trimmed(json.text()).empty()) json.fail("Name a column.");
    return column(json.text(), kind);
  }
  std::vector<std::string> keys{"column", "file", "sheet", "value", "join"};
  std::vector<const Json*> sources;
  for (const std::string& key : keys) {
    if (const Json* const source = json.find(key)) sources.push_back(source);
  }
  keys.insert(keys.end(), {"pattern", "values", "missed", "optional", "with"});
  keys.insert(keys.end(), further_keys.begin(), further_keys.end());
  json.allow_keys(keys);
  if (sources.size() != 1) json.fail(R"(Give one of "column", "file", "sheet", "value" and "join".)");
  const Json& source = *sources.front();

  MapField field = kind;
  if (const Json* const optional = json.find("optional")) field.optional = optional->boolean();
  if (const Json* const unordered = json.find("unordered")) field.unordered = unordered->boolean();
  if (const Json* const with = json.find("with")) field.joint = with->text();
  if (source.key() == "join") {
    field.joint = field.joint.value_or("-");
    field = joined(source.items(), field, source);
  }
  if (const Json* const pattern = json.find("pattern")) field.patterns = patterns_in(*pattern);
  if (const Json* const missed = json.find("missed")) field.missed = ValueList(*missed);
  if (const Json* const values = json.find("values")) {
    std::ignore = values->members();  // which refuses anything but an object
    field.values = ValueList(*values);
    field.whole = WholePart::word;
  }
  // Each of several columns is translated by itself.
  if (source.key() == "column") return read(source, field);
  if (source.key() == "value") {
    field.source = MapField::Source::value;
    field.text = cell_text(source);
  } else if (source.key() != "join") {
    if (const Json* const pattern = json.find("pattern"))
      pattern->fail(R"(The name's pattern is given already. Give just that one.)");
    field.source = source.key() == "file" ? MapField::Source::file : MapField::Source::sheet;
    field.patterns = patterns_in(source);
  }
  return field;
}

RowFilter FieldReader::filter(const Json& json) {
  RowFilter filter;
  for (const Json& values : json.members()) {
    if (values.is_object()) values.fail("Write a value, or a list of them.");
    if (!filter.emplace(use_column(values.key()), ValueList(values)).second)
      values.fail("This column is listed twice, in two spellings. Put all its values in one list.");
  }
  return filter;
}

}  // namespace kindred
