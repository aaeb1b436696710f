#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/origin.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/visits.hpp"

namespace kindred {

// What the list of sessions, and the start of the next one, need of a journal.
struct JournalSummary {
  Origin origin = Origin::real;
  std::string first_id;  // before any correction
  std::string session;
  std::string started;
  std::string id_prefix;
  std::string condition;
  std::string condition_version;
  std::size_t number_in_cell = 0;
  std::string version;  // of the experiment
  std::size_t trials = 0;
  bool finished = false;
  std::optional<DueVisit> visit;  // that an unfinished session is waiting for
  std::vector<std::string> problems;
};

JournalSummary summary_of(const JournalContents& journal);

// Gives the same summaries much sooner, and stores nothing that could go stale. A finished journal whose checksums all
// hold is just as Kindred wrote it, so it is only skimmed. Any other is read in full. Threads may share a reader.
class SummaryReader {
 public:
  // Throws as read_journal does.
  JournalSummary read(const std::filesystem::path& journal);
  // Nothing if it must be read in full.
  std::optional<JournalSummary> skim(std::string_view text);

 private:
  std::string version_of(std::string_view config, std::string_view stimulus_checksums);

  std::mutex guard_;
  std::map<std::string, std::string> versions_;  // by the text that decides them
};

}  // namespace kindred
