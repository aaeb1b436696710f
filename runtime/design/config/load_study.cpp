#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/config/sections.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/design/schedule/suited_settings.hpp"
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

std::string read_column_name(const std::string& name, const Json& place, std::vector<std::string>& taken) {
  claim_name(name, place, taken);
  if (ascii_lower(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
    place.fail("This names a column: use only A to Z, digits and underscores.");
  return ascii_lower(name);
}

}  // namespace config

namespace {
namespace fs = std::filesystem;

TaskSetting read_categories(const Json& json, const Cell& cell, TaskPlan& task) {
  const bool named = task.appearance.set->feature_type == FeatureType::absent;
  TaskSetting setting{.continue_key = cell.continue_key,
                      .continue_button = cell.continue_button,
                      .continue_text = cell.continue_text,
                      .key_names = cell.language.key_names};
  const auto has_key = [](const Json& category) { return category.find("key") != nullptr; };
  for (const Json& category : config::read_list(json, named ? 1 : 2, 36, "categories")) {
    category.allow_keys({"name", "label", "key", "button", "items"});
    if (const Json* items = category.find("items"); items != nullptr && !named) {
      items->fail(R"(Words and pictures do not go with "stimuli". Remove one; items with features go in "structure".)");
    }
    const std::string name = config::read_name(category.at("name"), task.categories);
    if (std::ranges::any_of(json.items(), has_key))
      config::add_choice(setting.category_choices, category, name, setting);
    const Json* label = category.find("label");
    task.category_labels.push_back(label != nullptr ? config::read_wording(*label) : name);
  }
  setting.categories = task.categories;
  if (task.appearance.set->feature_type == FeatureType::binary) setting.binary_features = task.appearance.feature_names;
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

void check_prototypes_setting(const Study& study, const TaskPlan& task) {
  const std::vector<models::Stimulus> prototypes = parse_settings(study.analysis).prototypes;
  const std::size_t features = task.appearance.feature_names.size();
  const auto fits = [&](const models::Stimulus& prototype) { return prototype.size() == features; };
  if (prototypes.empty() || (prototypes.size() == task.categories.size() && std::ranges::all_of(prototypes, fits)))
    return;
  study.config.at("analysis")
      .at("prototypes")
      .fail(fmt::format("Give {} prototypes of {} features each.", task.categories.size(), features));
}

// The index of the config's stimuli, which join `sets` if they are new.
std::size_t add_stimuli(const Json& config, const fs::path& folder, StimulusSets& sets) {
  const auto known = std::ranges::find(sets, stimulus_source(config).compact(),
                                       [](const StimulusSet& set) { return set->source.compact(); });
  if (known != sets.end()) return known - sets.begin();
  sets.push_back(stimuli_of(config, folder));
  return sets.size() - 1;
}

void refuse_meaningless_nulls(const Json& config) {
  config.refuse_nulls({"structure.*", "timing.stimulus", "timing.response-window"});
}

// This is not asked of the stimuli as they are read, because a session that has begun with them must go on.
void refuse_nulls_in_manifest(const StimulusSet& set) {
  for (const StimulusFile& file : set->files) {
    if (file.name.ends_with(".json")) Json::parse(decoded(file.contents()), file.path.string()).refuse_nulls();
  }
}

TaskPlan read_task(const config::TaskConfig& given, const Cell& cell, const fs::path& folder,
                   const std::vector<std::string>& questions, Study& study) {
  const Json& json = given.config;
  const std::size_t set = add_stimuli(json, folder, study.stimulus_sets);
  const StimulusSet& stimuli = study.stimulus_sets[set];
  if (stimuli->surround) {
    config::refuse_key(config::section_of(json, "equipment"), "background",
                       "These stimuli need their own grey around them, which is their mean light. Remove this.");
  }
  TaskPlan task{given.name, {stimuli->read_mapping(config::section_of(json, "stimuli")), stimuli, set}};
  std::vector<std::string> features;
  for (const std::string& name : task.appearance.feature_names) config::claim_name(name, json.at("stimuli"), features);
  task.counterbalance = config::read_counterbalance(config::section_of(json, "counterbalance"), task.appearance);
  const config::TaskContext context{task, cell, study.files, folder,
                                    read_categories(json.at("categories"), cell, task)};
  config::read_structure(given, context);
  config::read_phases(json.at("phases"), context, questions);
  check_prototypes_setting(study, task);
  config::refuse_spelt_out_answers(task, cell.language);
  return task;
}

Cell read_cell(config::CellChanges changes, const fs::path& folder, Study& study) {
  Cell& cell = changes.cell;
  const std::vector<config::TaskConfig> tasks = config::task_configs(study.config, changes.layers);
  for (const config::TaskConfig& task : tasks) refuse_meaningless_nulls(task.config);
  // Tasks cannot change what concerns the whole session, so any of them has it.
  const Json& shared = tasks.front().config;
  config::read_session_sections(shared, folder, study.files, cell);
  const std::vector<std::string> questions = config::read_session_interludes(shared, cell);
  for (const config::TaskConfig& task : tasks) {
    try {
      cell.tasks.push_back(read_task(task, cell, folder, questions, study));
    } catch (const InputError& error) {
      // The place may be a part that all of them share.
      if (task.name.empty() && std::ranges::all_of(changes.layers, changes_only_items)) throw;
      throw InputError(fmt::format("{} (This concerns {}.)", error.what(), cell.name_with({task.name})));
    }
  }
  config::refuse_empty_visits(tasks, cell);
  config::settle_pulse_key(cell);
  config::refuse_pulse_in_forms(cell, shared);
  if (const Json equipment = config::section_of(shared, "equipment"); equipment.find("event-codes") != nullptr)
    cell.equipment.event_codes = config::read_event_codes(equipment.at("event-codes"), cell);
  return cell;
}

// Whether a schedule can be drawn depends on the cell and on the pair of training sets, and on nothing else that is
// random. So drawing each of those once finds every failure that a participant could meet.
void try_every_draw(const Study& study, const Cell& cell) {
  draw_schedule(study, cell, 0);
  for (const TaskPlan& task : cell.tasks) {
    const auto& sets = task.structure.training_sets;
    if (sets.empty()) continue;
    Cell with_pair = cell;
    with_pair.tasks = {task};
    // The two categories mirror each other, so a pair's order does not matter.
    for (std::size_t first = 0; first < sets.size(); ++first) {
      for (std::size_t second = 0; second < first; ++second) {
        with_pair.tasks[0].structure = {
            pool_around(task.structure.first_prototypes.front(), sets[first], sets[second])};
        draw_schedule(study, with_pair, 0);
      }
    }
  }
}

}  // namespace

bool changes_only_items(Json condition) {
  return condition.erase("name").erase("weight").erase("structure").erase("versions").members().empty();
}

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

std::vector<Cell> study_cells(const Json& config) {
  const std::vector<config::CellChanges> all = config::read_conditions(config);
  std::vector<Cell> cells(all.size());
  std::ranges::transform(all, cells.begin(), &config::CellChanges::cell);
  return cells;
}

StimulusSets study_stimuli(const Json& config, const fs::path& config_folder) {
  StimulusSets sets;
  for (const config::CellChanges& cell : config::read_conditions(config)) {
    for (const config::TaskConfig& task : config::task_configs(config, cell.layers))
      add_stimuli(task.config, config_folder, sets);
  }
  return sets;
}

Study load_study(const fs::path& file) {
  Study study{.config = Json::read(file)};
  const Json& json = study.config;
  std::vector<std::string> keys = config::keys_that_conditions_change();
  keys.insert(keys.end(), {"$schema", "name", "conditions", "factors", "analysis", "intake", "consent", "backup",
                           "assignment-seed"});
  json.allow_keys(keys);
  // Among changes a null removes something, so those are looked at once they have been made.
  refuse_meaningless_nulls(config::without_changes(json));
  study.name = study_name(json);
  study.analysis = study_settings(json);
  study.backup = study_backup(json, file.parent_path());
  if (const Json* fields = json.find("intake")) study.intake = config::read_intake(*fields);
  if (const Json* seed = json.find("assignment-seed")) study.assignment_seed = seed->whole();

  for (config::CellChanges& changes : config::read_conditions(json))
    study.cells.push_back(read_cell(std::move(changes), file.parent_path(), study));
  if (const Json* consent = json.find("consent")) study.consent = config::read_consent(*consent, study.cells.front());
  config::name_segments(study.cells);
  std::ranges::for_each(study.stimulus_sets, refuse_nulls_in_manifest);
  for (const Cell& cell : study.cells) try_every_draw(study, cell);
  study.analysis.merge(suited_settings(study));
  return study;
}

}  // namespace kindred
