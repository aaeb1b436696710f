#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/common/json.hpp"
#include "runtime/design/schedule.hpp"
#include "runtime/design/study.hpp"
#include "runtime/session/records.hpp"
#include "runtime/storage/trials.hpp"

// The lines of journal.jsonl, as docs/journal.md describes them.
namespace kindred {

struct Simulation {
  std::string model;
  std::uint64_t seed = 0;  // that of the whole batch
  std::vector<std::pair<std::string, double>> parameters;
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
  Json stimulus_checksums;
  Schedule schedule;
};

// A header with all that the study and the schedule decide.
SessionHeader header_for(const Study& study, Schedule schedule);

// Each ends with a line feed.
std::string journal_line(const SessionHeader& header);
std::string journal_line(const Record& record, const Schedule& schedule);

struct JournalContents {
  SessionHeader header;
  SessionState state;
  std::vector<std::string> damage;  // a sentence for each line that had to be left out
};

// Throws InputError if the first line cannot be understood. `source` names the journal in messages.
JournalContents parse_journal(std::string_view text, const std::string& source);

}  // namespace kindred
