#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/blanks.hpp"
#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/platform/encodings.hpp"

namespace kindred {
namespace config {

void claim_name(const std::string& name, const Json& place, std::vector<std::string>& taken) {
  const std::string key = key_in_a_table(name);
  if (key.empty()) place.fail("This name is empty, or would be in a table. Give another.");
  if (const auto earlier = std::ranges::find(taken, key, key_in_a_table); earlier != taken.end()) {
    const std::string twin = *earlier == name ? "" : fmt::format(R"(: a table would merge it with "{}")", *earlier);
    place.fail(fmt::format(R"(The name "{}" is already taken{}. Give this one its own "name".)", name, twin));
  }
  taken.push_back(name);
}

std::string read_name(const Json& json, std::vector<std::string>& taken) {
  claim_name(trimmed(json.text()), json, taken);
  return taken.back();
}

}  // namespace config

namespace {
namespace fs = std::filesystem;

// Needs the study's language and its way of continuing.
TaskSetting read_categories(const Json& json, Study& study) {
  const bool named = study.appearance.set->feature_type == FeatureType::absent;
  TaskSetting setting{.continue_key = study.continue_key,
                      .continue_button = study.continue_button,
                      .continue_text = study.continue_text,
                      .key_names = study.language.key_names};
  const auto has_key = [](const Json& category) { return category.find("key") != nullptr; };
  for (const Json& category : config::read_list(json, named ? 1 : 2, 36, "categories")) {
    category.allow_keys({"name", "label", "key", "button", "items"});
    if (const Json* items = category.find("items"); items != nullptr && !named) {
      items->fail(R"(Words and pictures do not go with "stimuli". Remove one; items with features go in "structure".)");
    }
    const std::string name = config::read_name(category.at("name"), study.categories);
    if (std::ranges::any_of(json.items(), has_key))
      config::add_choice(setting.category_choices, category, name, setting);
    const Json* label = category.find("label");
    study.category_labels.push_back(label != nullptr ? config::read_wording(*label) : name);
  }
  setting.categories = study.categories;
  return setting;
}

// As it would be typed on the command line.
std::string setting_text(const Json& json) {
  if (json.is_text()) return json.text();
  if (json.is_object() || json.is_null()) json.fail("Write a number, a text, true, false or a list.");
  if (!json.is_list()) return json.compact();
  std::string text;
  for (const Json& item : json.items()) text += (text.empty() ? "" : ",") + setting_text(item);
  return text;
}

void check_prototypes_setting(const Study& study) {
  const std::vector<models::Stimulus> prototypes = parse_settings(study.analysis).prototypes;
  const std::size_t features = study.appearance.feature_names.size();
  const auto fits = [&](const models::Stimulus& prototype) { return prototype.size() == features; };
  if (prototypes.empty() || (prototypes.size() == study.categories.size() && std::ranges::all_of(prototypes, fits)))
    return;
  study.config.at("analysis")
      .at("prototypes")
      .fail(fmt::format("Give {} prototypes of {} features each.", study.categories.size(), features));
}

// These are not asked of the stimuli as they are read, because a session that has begun with them must go on.
void check_stimuli_for_new_sessions(const Study& study) {
  const StimulusSet& set = study.appearance.set;
  for (const StimulusFile& file : set->files) {
    if (file.name.ends_with(".json"))
      Json::parse(decoded(file.contents), (set->folder / file.name).string()).refuse_nulls();
  }
  std::vector<std::string> features;
  for (const std::string& name : study.appearance.feature_names)
    config::claim_name(name, study.config.at("stimuli"), features);
}

// Whether a schedule can be drawn depends on the cell and on the pair of training sets, and on nothing else that is
// random. So drawing each of those once finds every failure that a participant could meet.
void try_every_draw(const Study& study) {
  for (const Cell& cell : study.cells) {
    const auto& sets = cell.structure.training_sets;
    if (sets.empty()) draw_schedule(study, cell, 0);
    Cell with_pair{cell.condition, cell.version};
    // The two categories mirror each other, so a pair's order does not matter.
    for (std::size_t first = 0; first < sets.size(); ++first) {
      for (std::size_t second = 0; second < first; ++second) {
        with_pair.structure.listed = pool_around(cell.structure.first_prototypes.front(), sets[first], sets[second]);
        draw_schedule(study, with_pair, 0);
      }
    }
  }
}

}  // namespace

std::string study_name(const Json& config) {
  const Json& json = config.at("name");
  std::string name = trimmed(json.text());
  const auto unfit = [](unsigned char byte) {
    return byte < ' ' || std::string_view(R"(/\:*?"<>|)").find(byte) != std::string_view::npos;
  };
  if (name.empty() || name.size() > 100 || name.front() == '.' || name.back() == '.' ||
      std::ranges::any_of(name, unfit)) {
    json.fail("This cannot name the study's data folder. Use a short name of letters, digits and hyphens.");
  }
  return name;
}

fs::path study_backup(const Json& config, const fs::path& config_folder) {
  const Json* const backup = config.find("backup");
  if (backup == nullptr) return {};
  if (trimmed(backup->text()).empty()) backup->fail(R"(This names no folder. Give one, or remove "backup".)");
  if (backup->text().starts_with('~')) backup->fail("A path cannot start with ~ here. Write it out in full.");
  return fs::absolute(config_folder / backup->text()).lexically_normal();
}

SettingTexts study_settings(const Json& config) {
  const Json json = config::section_of(config, "analysis");
  std::vector<std::string> names;
  for (const SettingHelp& setting : setting_help()) names.push_back(setting.name);
  json.allow_keys(names);
  SettingTexts texts;
  for (const Json& setting : json.members()) {
    texts[setting.key()] = setting_text(setting);
    try {
      parse_settings(texts);
    } catch (const InputError& error) {
      setting.fail(error.what());
    }
  }
  return texts;
}

Study load_study(const fs::path& file) {
  Study study{.config = Json::read(file), .continue_key = "space", .thanks = "Thank you for taking part."};
  const Json& json = study.config;
  json.allow_keys({"$schema", "name", "stimuli", "categories", "structure", "conditions", "phases", "continue",
                   "thanks", "analysis", "counterbalance", "language", "equipment", "intake", "backup",
                   "assignment-seed"});
  json.refuse_nulls({"structure.*", "timing.stimulus", "timing.response-window"});
  study.name = study_name(json);
  const StimulusSet set = stimuli_of(json, file.parent_path());
  study.appearance = {set->read_mapping(config::section_of(json, "stimuli")), set};
  if (const Json* thanks = json.find("thanks")) study.thanks = config::read_wording(*thanks);

  config::read_lab_sections(json, file.parent_path(), study);

  const Json onward = config::section_of(json, "continue");
  onward.allow_keys({"key", "button", "text"});
  if (const Json* key = onward.find("key")) study.continue_key = config::read_key(*key);
  study.continue_button = config::read_button(onward);
  const Json* text = onward.find("text");
  study.continue_text = filled_in(text != nullptr ? config::read_wording(*text, {"key"}) : "Press {key} to continue.",
                                  "key", key_label(study.continue_key, study.language.key_names));
  const config::PhaseContext context{study, file.parent_path(), read_categories(json.at("categories"), study)};
  study.cells = config::read_cells(json, study);
  study.phases = config::read_phases(json.at("phases"), context);
  const Json equipment = config::section_of(json, "equipment");
  if (const Json* codes = equipment.find("event-codes"))
    study.equipment.event_codes = config::read_event_codes(*codes, study);
  study.analysis = study_settings(json);
  check_prototypes_setting(study);
  check_stimuli_for_new_sessions(study);
  config::refuse_spelt_out_answers(study);
  try_every_draw(study);
  return study;
}

}  // namespace kindred
