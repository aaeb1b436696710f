#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/common/json.hpp"
#include "runtime/data/trials.hpp"
#include "runtime/design/schedule/schedule.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/session/records.hpp"
#include "runtime/storage/journal/journal_lines.hpp"

// The lines of journal.jsonl, as docs/journal.md describes them.
namespace kindred {

// Each format has only added keys to the last, so one reader serves them all.
inline constexpr std::uint64_t journal_format = 2;

struct Simulation {
  std::string model;
  std::uint64_t seed = 0;  // that of the whole batch
  std::vector<std::pair<std::string, double>> parameters;
  std::string noise = "none";
};

struct IntakeAnswer {
  std::string name;
  std::string value;
  bool identifying = false;
};

// What stimuli_of needs to make a set again.
struct StimulusSource {
  Json config = Json::object();
  std::filesystem::path folder;  // empty in a simulated session
};

// A journal's first line.
struct SessionHeader {
  std::string program_version;
  std::string participant;
  std::string session;
  std::optional<std::string> started;  // UTC; a simulated session has no date, so its seed decides every byte
  std::optional<Simulation> simulation;
  Json display;
  Json config;
  SettingTexts analysis;
  std::vector<StimulusSource> stimulus_sets = {StimulusSource()};  // as Study::stimulus_sets
  Json stimulus_checksums;
  Schedule schedule;
  // The rest is for a person's session only.
  bool pilot = false;
  std::string id_prefix;
  std::vector<IntakeAnswer> intake;
  std::filesystem::path config_file;
  std::filesystem::path backup;  // the config's
  Json consent;                  // what the person read and agreed to; null if the study does not ask

  [[nodiscard]] Origin origin() const {
    if (simulation) return Origin::simulated;
    return pilot ? Origin::pilot : Origin::real;
  }
};

// Sets the names of Study::files apart from those of the stimulus set.
inline constexpr std::string_view study_file_prefix = "config:";
// Likewise for those of each set after the first.
std::string set_prefix(std::size_t set);
Json checksums_of(const StimulusSets& sets, std::span<const StimulusFile> study_files);

// A header with all that the study and the schedule decide.
SessionHeader header_for(const Study& study, Schedule schedule);

// Each ends with a line feed. A record's line is still to be sealed, with its serial number.
std::string journal_line(const SessionHeader& header);
std::string journal_line(const Record& record, const Schedule& schedule);

struct JournalContents {
  SessionHeader header;
  SessionState state;
  std::vector<std::string> damage;  // a sentence for each line that had to be left out
  bool header_intact = true;
  JournalEnd end;

  [[nodiscard]] bool finished() const { return state.next_step == header.schedule.steps.size(); }
  [[nodiscard]] bool between_visits() const { return step_as<VisitStep>(header.schedule, state.next_step) != nullptr; }
};

// Throws InputError if the first line cannot be understood. `source` names the journal in messages.
JournalContents parse_journal(std::string_view text, const std::string& source);
JournalContents read_journal(const std::filesystem::path& file);

}  // namespace kindred
