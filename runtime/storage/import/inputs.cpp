#include "runtime/storage/import/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/roster.hpp"
#include "runtime/storage/export/export.hpp"
#include "runtime/storage/import/exported_data.hpp"
#include "runtime/storage/import/response_times.hpp"
#include "runtime/storage/import/trial_table.hpp"
#include "runtime/storage/sessions/data_folder.hpp"
#include "runtime/storage/sessions/declines.hpp"
#include "runtime/storage/sessions/versions.hpp"

namespace kindred {
namespace {
namespace fs = std::filesystem;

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
  const std::string bytes = read_file(input);
  data.inputs.push_back({input.string(), checksum(bytes)});
  data.participants = read_trial_table(input, bytes);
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
  std::map<std::pair<std::string, std::string>, std::string> sources_;  // by ID and task
};

}  // namespace

Dataset read_inputs(std::span<const fs::path> inputs, const SettingTexts& overrides, const std::string& version,
                    const fs::path& config, TrialColumns columns) {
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
    merger.add(read_journals(journals, config, erasures, columns), "the data folder");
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
  if (!overrides.empty()) sources.emplace_back("your choices");
  if (!data.settings_source.empty()) sources.push_back(data.settings_source);
  return fmt::format(
      "Analysis settings{}{}: {}.", sources.empty() ? "" : " from ", fmt::join(sources, " and "),
      changed.empty() ? "the defaults" : fmt::format("{}; otherwise the defaults", fmt::join(changed, "; ")));
}

}  // namespace kindred
