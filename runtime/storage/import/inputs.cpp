#include "runtime/storage/import/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/json_text.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/feature_columns.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/roster.hpp"
#include "runtime/storage/export/export.hpp"
#include "runtime/storage/import/response_times.hpp"
#include "runtime/storage/import/trial_table.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "runtime/storage/sessions/declines.hpp"
#include "runtime/storage/sessions/versions.hpp"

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

Dataset read_tables(const fs::path& input) {
  if (fs::is_directory(input)) {
    if (fs::exists(input / export_file::settings)) return read_export(input);
    throw InputError(fmt::format(
        "{}: this folder holds no sessions and is not an export. To read trial tables, name the files themselves.",
        input.string()));
  }
  // Alone, an export's trials would lose their prototypes and settings, and give other numbers.
  if (input.filename() == export_file::trials && fs::exists(input.parent_path() / export_file::settings)) {
    Dataset data = read_export(input.parent_path());
    data.notices.push_back(
        fmt::format("{} is part of an export, so the prototypes and settings beside it were used.", input.string()));
    return data;
  }
  Dataset data;
  data.participants = read_trial_table(input, read_and_record(input, data));
  note_unlikely_times(data);
  return data;
}

// Notices go into reports, which get shared, and the folders above an input often name the user or the machine.
void shorten_paths(std::vector<std::string>& notices, const fs::path& input) {
  const std::string above = fs::path(input.has_filename() ? input : input.parent_path()).remove_filename().string();
  if (above.size() < 2) return;
  const std::string whole = input.string();
  for (std::string& notice : notices) {
    for (std::size_t at = notice.find(whole); at != std::string::npos; at = notice.find(whole, at + 1)) {
      notice.erase(at, above.size());
    }
  }
}

// Many programs write the experiment's own name in a column called task.
void forget_only_task(std::vector<Participant>& participants) {
  if (Roster(participants).tasks().size() > 1) return;
  for (Participant& participant : participants) {
    if (detail_named(participant.details, task_position_column).empty()) participant.task.clear();
  }
}

class Merger {
 public:
  explicit Merger(const SettingTexts& overrides) : overrides_(overrides) {}

  void add(Dataset part, const std::string& source) {
    if (!part.settings.empty()) add_settings(part.settings, source);
    if (!part.settings_source.empty() && all_.settings == part.settings) all_.settings_source = part.settings_source;
    for (Participant& participant : part.participants) add_participant(std::move(participant), source);
    std::ranges::move(part.inputs, std::back_inserter(all_.inputs));
    std::ranges::move(part.notices, std::back_inserter(all_.notices));
  }

  Dataset take() { return std::move(all_); }

 private:
  void add_settings(const SettingTexts& settings, const std::string& source) {
    if (all_.settings.empty()) {
      all_.settings = settings;
      settings_source_ = source;
    }
    SettingTexts earlier = setting_texts(parse_settings(all_.settings));
    SettingTexts later = setting_texts(parse_settings(settings));
    for (const SettingHelp& setting : setting_help()) {
      if (overrides_.contains(setting.name) || earlier[setting.name] == later[setting.name]) continue;
      throw InputError(fmt::format(R"({0} sets {1} to "{2}", but {3} sets it to "{4}". Choose one with --{1}.)",
                                   settings_source_, setting.name, earlier[setting.name], source, later[setting.name]));
    }
  }

  void add_participant(Participant participant, const std::string& source) {
    const auto [earlier, is_new] = sources_.try_emplace({comparable_name(participant.id), participant.task}, source);
    if (!is_new) {
      throw InputError(fmt::format(
          "Participant \"{}\" is in both {} and {}. Leave one input out, rename one of the two people, or put one "
          "person's rows in one table.",
          participant.id, earlier->second, source));
    }
    if (!all_.participants.empty() && all_.participants.front().origin != participant.origin) {
      const Participant& first = all_.participants.front();
      throw InputError(fmt::format(R"({}: participant "{}" is {}, but "{}" in {} is {}. Analyse them separately.)",
                                   source, participant.id, origin_name(participant.origin), first.id,
                                   sources_.at({comparable_name(first.id), first.task}), origin_name(first.origin)));
    }
    all_.participants.push_back(std::move(participant));
  }

  const SettingTexts& overrides_;
  Dataset all_;
  std::string settings_source_;
  std::map<IdAndTask, std::string> sources_;
};

}  // namespace

Dataset read_inputs(std::span<const fs::path> inputs, const SettingTexts& overrides, const std::string& version,
                    const fs::path& config) {
  Merger merger(overrides);
  std::vector<fs::path> journals;
  Erasures erasures;
  for (const fs::path& input : inputs) {
    const std::vector<fs::path> found = find_journals(input);
    if (found.empty()) merger.add(read_tables(input), input.string());
    journals.insert(journals.end(), found.begin(), found.end());
    erasures.gather(input);
  }
  if (!journals.empty()) {
    merger.add(read_journals(journals, config, erasures), "the data folder");
  } else if (!config.empty()) {
    throw InputError(
        "--config gives the settings for a data folder's sessions, and there are none here. Leave it out.");
  }
  Dataset data = merger.take();
  forget_only_task(data.participants);
  if (const std::size_t declined = count_declines(inputs); declined > 0)
    data.notices.push_back(fmt::format("People who declined consent, of whom nothing else is kept: {}.", declined));
  for (const fs::path& input : inputs) {
    shorten_paths(data.notices, input);
    // A notice may not spell out the name of a session's own folder.
    const fs::path journal = input.extension() == ".jsonl" ? input : input / journal_file_name;
    if (fs::exists(journal)) shorten_paths(data.notices, journal.parent_path().parent_path());
  }
  choose_version(data, version);
  return data;
}

std::string settings_summary(const Dataset& data, const SettingTexts& overrides) {
  SettingTexts texts = overrides;
  texts.insert(data.settings.begin(), data.settings.end());
  const SettingTexts defaults = setting_texts({});
  std::vector<std::string> changed;
  for (const auto& [name, value] : setting_texts(parse_settings(texts))) {
    if (value != defaults.at(name)) changed.push_back(fmt::format("{} {}", name, value));
  }
  std::vector<std::string> sources;
  if (!overrides.empty()) sources.emplace_back("the command line");
  if (!data.settings_source.empty()) sources.push_back(data.settings_source);
  return fmt::format(
      "Analysis settings{}{}: {}.", sources.empty() ? "" : " from ", fmt::join(sources, " and "),
      changed.empty() ? "the defaults" : fmt::format("{}; otherwise the defaults", fmt::join(changed, "; ")));
}

}  // namespace kindred
