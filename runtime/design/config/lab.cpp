// The sections of a config that concern the lab rather than the trials.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/blanks.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"

namespace kindred::config {
namespace {

Language read_language(const Json& json, const std::filesystem::path& folder, std::vector<StimulusFile>& files) {
  json.allow_keys({"paused", "resume", "stop", "pilot", "key-names", "font", "right-to-left"});
  Language language;
  for (const auto& [key, text] : {std::pair{"paused", &language.paused},
                                  {"resume", &language.resume},
                                  {"stop", &language.stop},
                                  {"pilot", &language.pilot}}) {
    if (json.find(key) == nullptr) continue;
    *text = trimmed(read_wording(json.at(key)));
    if (text->empty()) json.at(key).fail("This text is empty. Write one, or remove it.");
  }
  const Json names = section_of(json, "key-names");
  for (const Json& name : names.members()) language.key_names[key_named(name.key(), name)] = read_wording(name);
  if (const Json* font = json.find("font")) {
    const StimulusFile& file = add_study_file(*font, folder, files);
    const std::array<std::string_view, 4> signatures{std::string_view("\0\1\0\0", 4), "OTTO", "ttcf", "true"};
    if (std::ranges::count(signatures, file.contents().substr(0, 4)) == 0) {
      font->fail("This file is not a font that can be used. Give a .ttf, .otf or .ttc file.");
    }
    language.font = file.name;
  }
  language.right_to_left = read_flag(json, "right-to-left");
  return language;
}

std::uint32_t read_colour(const Json& json) {
  const std::string text = ascii_lower(trimmed(json.text()));
  for (const auto& [name, colour] :
       {std::pair{"black", 0U}, {"white", 0xFFFFFFU}, {"grey", 0x808080U}, {"gray", 0x808080U}}) {
    if (text == name) return colour;
  }
  if (text.size() != 7 || text[0] != '#' || text.find_first_not_of("0123456789abcdef", 1) != std::string::npos)
    json.fail(R"(This is not a colour. Write "black", "white", "grey", or red, green and blue like "#20304a".)");
  return std::stoul(text.substr(1), nullptr, 16);
}

void read_equipment(const Json& json, Cell& cell) {
  json.allow_keys({"mouse", "photodiode", "stimulus-degrees", "event-codes", "pulse-key", "background"});
  cell.equipment = {.mouse = read_flag(json, "mouse"), .photodiode = read_flag(json, "photodiode")};
  if (const Json* degrees = json.find("stimulus-degrees")) cell.equipment.stimulus_degrees = degrees->number(0.1, 90);
  if (const Json* colour = json.find("background")) cell.equipment.background = read_colour(*colour);
  cell.pulse_key = json.find("pulse-key") != nullptr ? read_key(json.at("pulse-key")) : "5";
}

void read_way_on(const Json& json, Cell& cell) {
  json.allow_keys({"key", "button", "text"});
  if (const Json* key = json.find("key")) cell.continue_key = read_key(*key);
  cell.continue_button = read_button(json);
  const Json* text = json.find("text");
  cell.continue_text = filled_in(text != nullptr ? read_wording(*text, {"key"}) : "Press {key} to continue.", "key",
                                 key_label(cell.continue_key, cell.language.key_names));
}

IntakeField read_intake_field(const Json& json, std::vector<std::string>& names) {
  json.allow_keys({"name", "label", "type", "choices", "min", "max", "required", "identifying"});
  IntakeField field{.name = read_column_name(trimmed(json.at("name").text()), json.at("name"), names),
                    .required = json.find("required") == nullptr || read_flag(json, "required"),
                    .identifying = read_flag(json, "identifying")};
  field.label = json.find("label") != nullptr ? read_wording(json.at("label")) : names.back();
  if (json.find("choices") != nullptr) field.type = IntakeField::Type::choice;
  if (const Json* type = json.find("type")) {
    field.type = static_cast<IntakeField::Type>(type->one_of({"text", "whole", "number", "choice"}));
  }
  if (field.type == IntakeField::Type::choice) {
    for (const Json& choice : read_list(json.at("choices"), 2, 100, "choices")) read_name(choice, field.choices);
  } else if (const Json* choices = json.find("choices")) {
    choices->fail(R"(Only a field of type "choice" has choices. Remove them, or change the "type".)");
  }
  if (const Json* low = json.find("min")) field.low = low->number();
  if (const Json* high = json.find("max")) field.high = field.low ? high->number(*field.low) : high->number();
  if ((field.low || field.high) && field.type != IntakeField::Type::whole && field.type != IntakeField::Type::number) {
    json.fail(R"(Only a number has "min" and "max". Set "type" to "whole" or "number".)");
  }
  return field;
}

}  // namespace

void read_session_sections(const Json& config, const std::filesystem::path& folder, std::vector<StimulusFile>& files,
                           Cell& cell) {
  if (const Json* thanks = config.find("thanks")) cell.thanks = read_wording(*thanks, {"points"});
  cell.language = read_language(section_of(config, "language"), folder, files);
  read_equipment(section_of(config, "equipment"), cell);
  read_way_on(section_of(config, "continue"), cell);
}

Counterbalance read_counterbalance(const Json& json, const Appearance& appearance) {
  json.allow_keys({"keys", "labels", "features", "values", "tasks"});
  const Counterbalance asked{read_flag(json, "keys"), read_flag(json, "labels"), read_flag(json, "features"),
                             read_flag(json, "values"), read_flag(json, "tasks")};
  const FeatureType type = appearance.set->feature_type;
  for (const Json& factor : json.members()) {
    if (!read_flag(json, factor.key()) || factor.key() == "tasks") continue;
    if (type == FeatureType::absent) {
      factor.fail("Named items have no features or keys to exchange, and their labels must be true. Remove this.");
    }
    if (type == FeatureType::listed && (factor.key() == "values" || factor.key() == "features"))
      factor.fail("A table's items have one look each, so there is nothing to exchange. Remove this.");
    if (type == FeatureType::continuous && (factor.key() == "values" || factor.key() == "features")) {
      factor.fail(
          R"(A continuous feature has no two values to exchange, and such features are not equally easy to see. )"
          R"(Remove this. To vary where the categories lie, give a condition "versions".)");
    }
  }
  if (asked.features && appearance.feature_names.size() < 2) {
    json.at("features").fail("Only one feature varies, so there is nothing to exchange. Remove this.");
  }
  return asked;
}

std::vector<IntakeField> read_intake(const Json& json) {
  std::vector<std::string> names;
  std::vector<IntakeField> fields;
  for (const Json& field : read_list(json, 0, 100, "fields")) fields.push_back(read_intake_field(field, names));
  return fields;
}

}  // namespace kindred::config
