#include "runtime/storage/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/storage/dictionary.hpp"
#include "runtime/storage/feature_columns.hpp"
#include "runtime/storage/item_facts.hpp"
#include "runtime/storage/session_trials.hpp"
#include "runtime/storage/trial_table.hpp"

namespace kindred {
namespace {
namespace fs = std::filesystem;

void add_detail_names(CsvRow& header, const Details& details) {
  for (const auto& [name, value] : details) {
    if (std::ranges::find(header, name) == header.end()) header.push_back(name);
  }
}

// Fills the rest of the row.
void add_details(CsvRow& row, const CsvRow& header, const Details& details) {
  while (row.size() < header.size()) {
    const auto found = std::ranges::find(details, header[row.size()], &Details::value_type::first);
    row.push_back(found == details.end() ? "" : found->second);
  }
}

CsvRow trial_header(std::span<const Participant> participants) {
  CsvRow header{"participant", "condition", "phase", "segment", "block", "trial"};
  add_item_names(header, most_features(participants));
  header.insert(header.end(), {"category", "response", "count", "rt", "old", "typicality", "correct"});
  header.insert(header.end(), {"origin", "finished"});
  for (const Participant& participant : participants) {
    for (const Trial& trial : participant.trials) add_detail_names(header, trial.details);
  }
  return header;
}

std::string stimuli_csv(std::span<const Participant> participants) {
  const std::size_t features = most_features(participants);
  CsvRow header{"participant", "kind", "category", "typicality"};
  add_item_names(header, features);
  std::string text = csv_line(header);
  for (const Participant& participant : participants) {
    const ItemFacts facts(participant);
    const auto add = [&](const char* kind, const Trial& item) {
      CsvRow row{participant.id, kind, item.category, item.features.empty() ? "" : number_cell(facts.typicality(item))};
      add_item(row, item.features, features);
      text += csv_line(row);
    };
    for (std::size_t i = 0; i < participant.categories.size(); ++i) {
      add("prototype", {.features = participant.prototypes.empty() ? models::Stimulus() : participant.prototypes[i],
                        .category = participant.categories[i]});
    }
    std::set<std::pair<models::Stimulus, std::string>> listed;
    for (const Trial& trial : participant.trials) {
      if (listed.emplace(trial.features, trial.category).second)
        add(facts.is_ever_trained(trial.features) ? "old" : "new", trial);
    }
  }
  return text;
}

// The coherence and the set size of the training items that were shown.
void add_training_set(CsvRow& row, const Participant& participant) {
  const ItemFacts facts(participant);
  std::set<std::pair<models::Stimulus, std::string>> items;
  std::optional<double> shared = 0;
  for (const Trial& trial : participant.trials) {
    if (trial.role != Role::training || !items.emplace(trial.features, trial.category).second) continue;
    const auto typicality = facts.typicality(trial);
    shared = shared && typicality ? std::optional(*shared + *typicality) : std::nullopt;
  }
  const auto count = static_cast<double>(items.size());
  row.push_back(shared && count > 0 ? number_cell(*shared / (count * participant.feature_names.size())) : "");
  row.push_back(count > 0 ? number_cell(count / participant.categories.size()) : "");
}

// Per phase, the share of answers that were correct and the share of trials that were missed.
void add_performance(CsvRow& row, const Participant& participant, Role role) {
  const ItemFacts facts(participant);
  const Details::value_type observed(observed_column, "1");
  double scored = 0;
  double correct = 0;
  double missed = 0;
  double all = 0;
  for (const Trial& trial : participant.trials) {
    if (trial.role != role || std::ranges::count(trial.details, observed) > 0) continue;
    all += trial.count;
    if (trial.response.empty()) missed += trial.count;
    if (const auto verdict = facts.correct(trial)) {
      scored += trial.count;
      if (*verdict) correct += trial.count;
    }
  }
  row.push_back(scored > 0 ? number_cell(correct / scored) : "");
  row.push_back(all > 0 ? number_cell(missed / all) : "");
}

CsvRow participant_header(std::span<const Participant> participants) {
  CsvRow header{"participant", "study", "condition", "origin", "finished", "trials", "coherence", "set_size"};
  for (const std::string_view role : role_names) {
    header.insert(header.end(), {fmt::format("{}_accuracy", role), fmt::format("{}_missed", role)});
  }
  add_numbered_names(header, "name_f", most_features(participants));
  for (const Participant& participant : participants) add_detail_names(header, participant.details);
  return header;
}

std::string participants_csv(std::span<const Participant> participants) {
  const CsvRow header = participant_header(participants);
  const std::size_t features = most_features(participants);
  std::string text = csv_line(header);
  for (const Participant& participant : participants) {
    CsvRow row{participant.id, participant.study, participant.condition, origin_name(participant.origin)};
    row.insert(row.end(), {number_cell(participant.finished), std::to_string(participant.trials.size())});
    add_training_set(row, participant);
    for (std::size_t role = 0; role < role_names.size(); ++role) {
      add_performance(row, participant, static_cast<Role>(role));
    }
    row.insert(row.end(), participant.feature_names.begin(), participant.feature_names.end());
    row.resize(row.size() + features - participant.feature_names.size());
    add_details(row, header, participant.details);
    text += csv_line(row);
  }
  return text;
}

// Defaults are spelled out, so that the export keeps its meaning if a later version changes one.
std::string settings_json(const SettingTexts& settings) {
  Json json = Json::object();
  for (const auto& [name, value] : setting_texts(parse_settings(settings))) json.set(name, value);
  return json.indented();
}

}  // namespace

std::string trials_csv(std::span<const Participant> participants) {
  const CsvRow header = trial_header(participants);
  const std::size_t features = most_features(participants);
  std::string text = csv_line(header);
  for (const Participant& participant : participants) {
    const ItemFacts facts(participant);
    for (const Trial& trial : participant.trials) {
      CsvRow row{participant.id, participant.condition,    std::string(name_of(trial.role)),
                 trial.segment,  number_cell(trial.block), number_cell(trial.number)};
      add_item(row, trial.features, features);
      row.insert(row.end(), {trial.category, trial.response, number_cell(trial.count), number_cell(trial.rt),
                             number_cell(facts.is_old(trial)), number_cell(facts.typicality(trial)),
                             number_cell(facts.correct(trial)), origin_name(participant.origin),
                             number_cell(participant.finished)});
      add_details(row, header, trial.details);
      text += csv_line(row);
    }
  }
  return text;
}

void write_export(const Dataset& data, const fs::path& folder, const ExportChoices& /*choices*/) {
  const std::string settings = settings_json(data.settings);
  const std::array<std::pair<std::string_view, std::string>, 3> tables{
      {{export_file::trials, trials_csv(data.participants)},
       {export_file::stimuli, stimuli_csv(data.participants)},
       {export_file::participants, participants_csv(data.participants)}}};
  prepare_output(folder,
                 std::array{export_file::trials, export_file::stimuli, export_file::participants, export_file::settings,
                            export_file::dictionary},
                 data.inputs);
  std::string dictionary = csv_line({"file", "column", "meaning"});
  for (const auto& [name, text] : tables) {
    replace_file(folder / name, text);
    const CsvReader written(name, text, {"participant"});
    for (const std::string& column : written.header()) {
      dictionary += csv_line({std::string(name), column, meaning_of_column(column)});
    }
  }
  replace_file(folder / export_file::settings, settings);
  replace_file(folder / export_file::dictionary, dictionary);
}

void prepare_output(const fs::path& folder, std::span<const std::string_view> names,
                    std::span<const InputFile> inputs) {
  const fs::path probe = folder / ".kindred-write-test";
  try {
    replace_file(probe, "Kindred can write here.\n");
  } catch (const InputError&) {
    throw InputError(
        fmt::format("{}: cannot be written to. For --out, choose a folder that you can write to and that has room.",
                    folder.string()));
  }
  fs::remove(probe);
  // Only now, because a path through a folder that had to be made led nowhere before.
  for (const std::string_view name : names) {
    for (const InputFile& input : inputs) {
      std::error_code absent;
      if (!fs::equivalent(folder / name, input.path, absent)) continue;
      throw InputError(
          fmt::format("{}: this input would be overwritten. Choose another folder for --out.", input.path));
    }
  }
}

}  // namespace kindred
