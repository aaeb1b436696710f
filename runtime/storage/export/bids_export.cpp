#include "runtime/storage/export/bids_export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/json.hpp"
#include "runtime/common/text.hpp"
#include "runtime/common/version.hpp"
#include "runtime/data/roster.hpp"
#include "runtime/storage/export/dictionary.hpp"
#include "runtime/storage/export/output_folder.hpp"

namespace kindred {
namespace {
namespace fs = std::filesystem;

constexpr const char* bids_description_file = "dataset_description.json";
constexpr std::string_view bids_readme = R"(A category-learning experiment, exported by Kindred.

Each events file has one row for each trial, in order of presentation. Onsets are in seconds on the session's clock.
A session that was resumed has one file for each run, because the clock starts again.
Trials in the scanner are under func as well, with a run for each block and onsets from the pulse that started it.

participants.tsv gives each person's original ID, their condition, any reason for excluding them, and their origin:
real, pilot, or simulated by a model. The JSON files explain every column.

Text that a spreadsheet would run as a formula, or take for a missing value, has a leading apostrophe.
Within text, \t, \n, \r and \\ stand for a tab, a line feed, a carriage return and a backslash.
)";

std::string bids_label(std::string name, std::string_view if_empty) {
  std::erase_if(name, [](char c) { return (c < '0' || c > '9') && (c < 'A' || c > 'Z') && (c < 'a' || c > 'z'); });
  return name.empty() ? std::string(if_empty) : name;
}

// Labels must differ by more than case. A suffix made from the name, unlike a count, does not depend on their order.
using BidsLabels = std::map<std::string, std::string>;
BidsLabels bids_labels(const std::vector<std::string>& names) {
  std::map<std::string, int> uses;
  for (const std::string& name : names) ++uses[ascii_lower(bids_label(name, ""))];
  BidsLabels labels;
  for (const std::string& name : names) {
    std::string label = bids_label(name, "");
    if (label.empty() || uses[ascii_lower(label)] > 1) {
      const std::string suffix = fmt::format("x{:.6}", checksum(name));
      label += suffix;
      while (!uses.try_emplace(ascii_lower(label), 1).second) label += suffix;
    }
    labels[name] = label;
  }
  return labels;
}

// The columns of an events file: BIDS's own four, then those of the trial table that vary within a session.
class BidsEvents {
 public:
  explicit BidsEvents(const CsvRow& trial_header) : trial_header_(trial_header) {
    constexpr std::array<std::pair<const char*, const char*>, 4> standard{
        {{"onset", "onset"}, {"duration", "stimulus_duration"}, {"trial_type", "phase"}, {"response_time", "rt"}}};
    std::set<std::string> placed{"participant", "condition", "task", "origin", "finished"};
    for (const auto& [name, source] : standard) {
      add(name, source);
      placed.insert(source);
    }
    for (const std::string& name : trial_header) {
      if (!placed.contains(name)) add(name, name);
    }
  }

  [[nodiscard]] std::string sidecar() const { return sidecar_.indented(); }

  // The files' texts by run, since each run has a clock of its own.
  [[nodiscard]] std::map<int, std::string> files(const std::vector<CsvRow>& trials) const {
    const std::size_t run = place_of("run");
    std::map<int, std::string> texts;
    for (const CsvRow& trial : trials) append(texts[static_cast<int>(parse_number(trial[run]).value_or(1))], trial);
    return texts;
  }

  // A text for each pulse that started a block or, after a pause, the rest of one. Every onset counts from that pulse.
  [[nodiscard]] std::vector<std::string> scanner_files(const std::vector<CsvRow>& trials) const {
    constexpr double same_pulse = 0.001;
    std::vector<std::string> texts;
    if (std::ranges::count(trial_header_, "onset_from_pulse") == 0) return texts;
    std::pair<std::string, double> last;
    for (CsvRow trial : trials) {
      const std::optional<double> from_pulse = parse_number(trial[place_of("onset_from_pulse")]);
      if (!from_pulse) continue;
      const double pulse = parse_number(trial[place_of("onset")]).value_or(0) - *from_pulse;
      const std::string& run = trial[place_of("run")];
      if (texts.empty() || run != last.first || std::abs(pulse - last.second) > same_pulse) texts.emplace_back();
      last = {run, pulse};
      for (std::size_t column = 0; column < trial.size(); ++column) {
        const auto time =
            std::ranges::count(clock_columns, trial_header_[column]) > 0 ? parse_number(trial[column]) : std::nullopt;
        if (time) trial[column] = fmt::format("{:.6f}", *time - pulse);
      }
      append(texts.back(), trial);
    }
    return texts;
  }

 private:
  static constexpr std::array<std::string_view, 5> clock_columns{"onset", "intended_onset", "feedback_onset",
                                                                 "mask_onset", "sound_onset"};

  void append(std::string& text, const CsvRow& trial) const {
    CsvRow row;
    row.reserve(sources_.size());
    for (const std::size_t source : sources_) row.push_back(trial[source]);
    if (text.empty()) text = tsv_line(header_);
    text += tsv_line(row);
  }

  [[nodiscard]] std::size_t place_of(const std::string& column) const {
    const auto found = std::ranges::find(trial_header_, column);
    if (found == trial_header_.end()) {
      throw InputError(
          "BIDS needs each trial's onset and duration, which these data lack. Export the study's data folder, or "
          "choose CSV.");
    }
    return found - trial_header_.begin();
  }

  void add(const std::string& name, const std::string& source) {
    header_.push_back(name);
    sources_.push_back(place_of(source));
    const char* const in_scanner =
        std::ranges::count(clock_columns, source) > 0 ? " Under func, it counts from the run's pulse." : "";
    sidecar_.set(name, Json::object({{"Description", meaning_of_column(source) + in_scanner}}));
  }

  const CsvRow& trial_header_;
  CsvRow header_;
  std::vector<std::size_t> sources_;
  Json sidecar_ = Json::object();
};

// A second study would need rows and columns of its own in participants.tsv, and its "001" is somebody else.
void require_own_data_set(const OutputFolder& out, const fs::path& folder, const OutputKind& kind) {
  if (fs::exists(folder / (".kindred-" + kind.name))) return;
  const bool described = !out.others_files({bids_description_file}).empty();
  const bool of_another_study = described && !out.others_files({".kindred-bids-*"}).empty();
  const bool of_another_program =
      described && read_file(folder / bids_description_file).find("\"Kindred\"") == std::string::npos;
  if (of_another_study || of_another_program) {
    throw InputError(fmt::format("{}: holds the BIDS data set of another study. Give each study a folder of its own.",
                                 folder.string()));
  }
}

// The lab adds its authors, licence and words to these two, which are then its own.
void add_bids_description(OutputFolder& out, const std::string& study, Origin origin) {
  if (out.others_files({"README", "README.*"}).empty()) out.add("README", bids_readme);
  if (!out.others_files({bids_description_file}).empty()) return;
  const Json maker = Json::object({{"Name", "Kindred"}, {"Version", program_version()}});
  const Json description =
      Json::object({{"Name", origin == Origin::real ? study : fmt::format("{} ({})", study, origin_name(origin))},
                    {"BIDSVersion", "1.9.0"},
                    {"DatasetType", "raw"},
                    {"GeneratedBy", Json::list().add(maker)}});
  out.add(bids_description_file, description.indented());
}

bool differs_by_task(const std::string& column) {
  const bool parameter = column.starts_with("true_") && column != "true_model" && column != "true_noise";
  return parameter || column == "trials" || column == "coherence" || column == "set_size" ||
         column == task_position_column || column.starts_with("name_f") || column.starts_with("given_") ||
         std::ranges::any_of(role_names, [&](std::string_view role) {
           return column == fmt::format("{}_accuracy", role) || column == fmt::format("{}_missed", role);
         });
}

// Those that always do, and any other in which somebody's tasks have different values, such as a task's own question.
std::vector<bool> columns_by_task(std::span<const Participant> participants, const TidyTables& tables) {
  const CsvRow& header = tables.participant_header();
  std::vector<bool> differs(header.size());
  std::transform(header.begin(), header.end(), differs.begin(), differs_by_task);
  std::map<std::string, CsvRow> seen;
  for (const Participant& participant : participants) {
    const CsvRow cells = tables.participant_row(participant);
    CsvRow& earlier = seen.try_emplace(participant.id, cells).first->second;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (earlier[i].empty()) earlier[i] = cells[i];
      if (!cells[i].empty() && cells[i] != earlier[i]) differs[i] = true;
    }
  }
  return differs;
}

// BIDS allows one row for each person, so each task's own columns stand side by side.
void add_bids_participants(std::span<const Participant> participants, const std::vector<std::string>& ids,
                           const BidsLabels& subjects, const BidsLabels& tasks, const TidyTables& tables,
                           OutputFolder& out) {
  const CsvRow& source = tables.participant_header();
  const std::vector<bool> by_task = columns_by_task(participants, tables);
  CsvRow header{"participant_id"};
  Json sidecar = Json::object();
  std::map<std::string, CsvRow> rows;
  for (const Participant& participant : participants) {
    CsvRow& row = rows.try_emplace(participant.id, CsvRow{"sub-" + subjects.at(participant.id)}).first->second;
    const CsvRow cells = tables.participant_row(participant);
    for (std::size_t i = 0; i < source.size(); ++i) {
      if (source[i] == "task") continue;
      const bool own = !participant.task.empty() && by_task[i];
      const std::string name = own ? fmt::format("{}_{}", tasks.at(participant.task), source[i]) : source[i];
      const std::size_t columns = header.size();
      const std::size_t place = place_among(header, name);
      row.resize(header.size());
      if (row[place].empty()) row[place] = cells[i];
      if (place < columns) continue;
      const std::string scope = own ? fmt::format("In the task {}: ", participant.task) : "";
      sidecar.set(name, Json::object({{"Description", scope + meaning_of_column(source[i], participants)}}));
    }
  }
  std::string text = tsv_line(header);
  for (const std::string& id : ids) {
    rows[id].resize(header.size());
    text += tsv_line(rows[id]);
  }
  out.add("participants.json", sidecar.indented());
  out.add("participants.tsv", text);
}

}  // namespace

void write_bids(std::span<const Participant> participants, const TidyTables& tables, const fs::path& folder) {
  const BidsEvents events(tables.trial_header());
  const Participant& first = participants.front();
  const std::string study = first.study.empty() ? "categories" : first.study;
  const Roster roster(participants);
  const BidsLabels tasks =
      roster.names_tasks() ? bids_labels(roster.tasks()) : BidsLabels{{"", bids_label(study, "categories")}};
  NamePatterns table_names{"participants.tsv", "participants.json"};
  const auto add_names = [](NamePatterns& names, const std::string& task) {
    names.insert(names.end(),
                 {fmt::format("task-{}_events.json", task), fmt::format("sub-*/beh/sub-*_task-{}_events.tsv", task),
                  fmt::format("sub-*/beh/sub-*_task-{}_run-?_events.tsv", task),
                  fmt::format("sub-*/func/sub-*_task-{}_run-?_events.tsv", task)});
  };
  for (const auto& [name, label] : tasks) add_names(table_names, label);
  OutputKind kind{fmt::format("bids-{:.8}", checksum(study)), table_names};
  kind.files.insert(kind.files.end(), {"README", bids_description_file});
  add_names(kind.files, "*");  // a task's files must go with the last person who did it
  OutputFolder out(folder, kind);
  require_own_data_set(out, folder, kind);

  std::vector<std::string> ids;
  for (const Participant& participant : participants) place_among(ids, participant.id);
  const BidsLabels subjects = bids_labels(ids);
  for (const Participant& participant : participants) {
    const auto add = [&](std::string_view folder_name, std::optional<int> run, const std::string& text) {
      out.add(fmt::format("sub-{0}/{1}/sub-{0}_task-{2}{3}_events.tsv", subjects.at(participant.id), folder_name,
                          tasks.at(participant.task), run ? fmt::format("_run-{}", *run) : ""),
              text);
    };
    const std::vector<CsvRow> trials = tables.trial_rows(participant);
    const std::map<int, std::string> runs = events.files(trials);
    for (const auto& [run, text] : runs) add("beh", runs.size() > 1 ? std::optional(run) : std::nullopt, text);
    for (int run = 0; const std::string& text : events.scanner_files(trials)) add("func", ++run, text);
  }
  for (const auto& [name, label] : tasks) out.add(fmt::format("task-{}_events.json", label), events.sidecar());
  add_bids_description(out, study, first.origin);
  add_bids_participants(participants, ids, subjects, tasks, tables, out);
  // Also those that this export does not need: an edited file of someone who has withdrawn must not pass for part of
  // it.
  out.require_free(table_names);
  out.commit();
}

}  // namespace kindred
