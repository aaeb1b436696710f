#include "runtime/storage/import/exported_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/json_text.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/feature_columns.hpp"
#include "runtime/data/roster.hpp"
#include "runtime/storage/export/export.hpp"
#include "runtime/storage/import/trial_table.hpp"

namespace kindred {
namespace {

namespace fs = std::filesystem;

std::string read_and_record(const fs::path& file, Dataset& data) {
  std::string bytes = read_file(file);
  data.inputs.push_back({file.string(), checksum(bytes)});
  return bytes;
}

using IdAndTask = std::pair<std::string, std::string>;

// The people of an export, without their trials. `had_trials` gets those who should have some.
void read_participants(const fs::path& file, Dataset& data, std::set<IdAndTask>& had_trials) {
  const std::string bytes = read_and_record(file, data);
  CsvReader table(file, bytes, {"participant", "origin", "finished"});
  table.keep_single_quotes();
  // The details follow the features' names or, in a study without features, the shares of missed trials.
  const CsvRow& header = table.header();
  const auto is_summary = [](const std::string& name) {
    return name.starts_with("name_f") || std::ranges::count(role_names, name.substr(0, name.find("_missed"))) > 0;
  };
  const std::size_t first_detail = header.rend() - std::find_if(header.rbegin(), header.rend(), is_summary);
  while (table.next()) {
    Participant participant{.id = table.text(table.column("participant")),
                            .study = table.value(table.column("study")),
                            .condition = table.value(table.column("condition")),
                            .origin = origin_named(table.text(table.column("origin"))),
                            .finished = table.number(table.column("finished")) != 0,
                            .task = table.value(table.column("task"))};
    for (std::size_t k = 1; k <= models::max_features; ++k) {
      std::string name = table.text(table.column(fmt::format("name_f{}", k)));
      if (!name.empty()) participant.feature_names.push_back(std::move(name));
    }
    participant.excluded = table.value(table.column("excluded"));
    participant.unsynchronised = table.number(table.column("display_synchronised")) == 0;
    participant.details = table.cells_from(first_detail);
    if (table.number(table.column("trials")) != 0) had_trials.emplace(participant.id, participant.task);
    data.participants.push_back(std::move(participant));
  }
}

void read_prototypes(const fs::path& file, Dataset& data) {
  const std::string bytes = read_and_record(file, data);
  CsvReader table(file, bytes, {"participant", "kind", "category"});
  table.keep_single_quotes();
  const FeatureColumns features(table);
  std::map<IdAndTask, std::map<std::string, models::Stimulus>> prototypes;
  while (table.next()) {
    if (ascii_lower(table.text(table.column("kind"))) != "prototype") continue;
    const IdAndTask whose{table.text(table.column("participant")), table.value(table.column("task"))};
    prototypes[whose][table.value(table.column("category"))] = features.read();
  }
  for (Participant& participant : data.participants) {
    for (auto& [category, prototype] : prototypes[{participant.id, participant.task}]) {
      participant.categories.push_back(category);
      if (!prototype.empty()) participant.prototypes.push_back(std::move(prototype));
    }
    const auto whole = [&](const models::Stimulus& item) { return item.size() == participant.feature_names.size(); };
    const std::size_t given = participant.prototypes.size();
    if (participant.categories.empty() || (given != 0 && given != participant.categories.size()) ||
        !std::ranges::all_of(participant.prototypes, whole)) {
      throw InputError(fmt::format("{}: the prototypes of participant \"{}\" are incomplete. Export the data again.",
                                   file.string(), participant.id));
    }
  }
}

}  // namespace

Dataset read_export(const fs::path& folder) {
  Dataset data;
  const fs::path settings_file = folder / export_file::settings;
  const Json settings = Json::parse(read_and_record(settings_file, data), settings_file.string());
  for (const Json& setting : settings.members()) {
    data.settings[setting.key()] = as_typed(setting);
  }
  data.settings_source = settings_file.string();
  std::set<IdAndTask> had_trials;
  read_participants(folder / export_file::participants, data, had_trials);
  read_prototypes(folder / export_file::stimuli, data);
  const std::size_t listed = data.participants.size();
  const fs::path trials_file = folder / export_file::trials;
  data.participants = read_trial_table(trials_file, read_and_record(trials_file, data), std::move(data.participants));
  if (data.participants.size() > listed) {
    throw InputError(fmt::format(
        "{}: participant \"{}\" is not in {}. Spreadsheets turn 007 into 7: correct the ID, or export the data again.",
        trials_file.string(), id_with_task(data.participants[listed]), export_file::participants));
  }
  // Removing someone's rows from trials.csv is how people leave them out.
  std::erase_if(data.participants, [&](const Participant& participant) {
    return participant.trials.empty() && had_trials.contains({participant.id, participant.task});
  });
  return data;
}

}  // namespace kindred
