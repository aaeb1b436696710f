// The sections of a config that concern the lab rather than the trials.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"

namespace kindred::config {
namespace {

void read_language(const Json& json, const std::filesystem::path& folder, Study& study) {
  json.allow_keys({"paused", "resume", "stop", "pilot", "key-names", "font", "right-to-left"});
  Language& language = study.language;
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
    const StimulusFile& file = add_study_file(*font, folder, study.files);
    const std::array<std::string_view, 4> signatures{std::string_view("\0\1\0\0", 4), "OTTO", "ttcf", "true"};
    if (std::ranges::count(signatures, file.contents.substr(0, 4)) == 0) {
      font->fail("This file is not a font that can be used. Give a .ttf, .otf or .ttc file.");
    }
    language.font = file.name;
  }
  language.right_to_left = read_flag(json, "right-to-left");
}

void read_equipment(const Json& json, Study& study) {
  json.allow_keys({"mouse", "photodiode", "stimulus-degrees", "event-codes", "pulse-key"});
  study.equipment = {.mouse = read_flag(json, "mouse"), .photodiode = read_flag(json, "photodiode")};
  if (const Json* degrees = json.find("stimulus-degrees")) study.equipment.stimulus_degrees = degrees->number(0.1, 90);
  study.pulse_key = json.find("pulse-key") != nullptr ? read_key(json.at("pulse-key")) : "5";
}

Counterbalance read_counterbalance(const Json& json, const Study& study) {
  json.allow_keys({"keys", "labels", "features", "values"});
  const Counterbalance asked{read_flag(json, "keys"), read_flag(json, "labels"), read_flag(json, "features"),
                             read_flag(json, "values")};
  const FeatureType type = study.appearance.set->feature_type;
  for (const Json& factor : json.members()) {
    if (!read_flag(json, factor.key())) continue;
    if (type == FeatureType::absent) {
      factor.fail("Named items have no features or keys to exchange, and their labels must be true. Remove this.");
    }
    if (type == FeatureType::continuous && (factor.key() == "values" || factor.key() == "features")) {
      factor.fail(
          R"(A continuous feature has no two values to exchange, and such features are not equally easy to see. )"
          R"(Remove this. To vary where the categories lie, give a condition "versions".)");
    }
  }
  if (asked.features && study.appearance.feature_names.size() < 2) {
    json.at("features").fail("Only one feature varies, so there is nothing to exchange. Remove this.");
  }
  return asked;
}

IntakeField read_intake_field(const Json& json, std::vector<std::string>& names) {
  json.allow_keys({"name", "label", "type", "choices", "min", "max", "required", "identifying"});
  IntakeField field{.name = ascii_lower(read_name(json.at("name"), names)),
                    .required = json.find("required") == nullptr || read_flag(json, "required"),
                    .identifying = read_flag(json, "identifying")};
  if (field.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    json.at("name").fail(
        R"(This names a column: use only A to Z, digits and underscores. The wording goes in "label".)");
  }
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

void read_lab_sections(const Json& config, const std::filesystem::path& folder, Study& study) {
  read_language(section_of(config, "language"), folder, study);
  read_equipment(section_of(config, "equipment"), study);
  study.counterbalance = read_counterbalance(section_of(config, "counterbalance"), study);
  if (const Json* fields = config.find("intake")) {
    std::vector<std::string> names;
    for (const Json& field : read_list(*fields, 0, 100, "fields"))
      study.intake.push_back(read_intake_field(field, names));
  }
  study.backup = study_backup(config, folder);
  if (const Json* seed = config.find("assignment-seed")) study.assignment_seed = seed->whole();
}

}  // namespace kindred::config
