#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/app/findings.hpp"
#include "runtime/storage/sessions/backup.hpp"

namespace kindred {

struct SessionEnding {
  std::optional<report::Document> report;  // for a finished session
  std::filesystem::path report_file;
  std::vector<std::string> failures;  // for the experimenter; none of them has cost any data
};

// Gets a line for each test with a verdict, before the shuffles begin.
using TellVerdicts = std::function<void(const std::string&)>;

// Writes the table and, if the session is finished, the report beside its journal, and backs the study up. It can be
// repeated, as after a crash at this point or an amendment. The settings are those of `config`, or else the journal's.
SessionEnding end_session(const std::filesystem::path& journal, const BackupFolders& backups, const Progress& progress,
                          const Illustrate& illustrate = {}, const std::filesystem::path& config = {},
                          const TellVerdicts& tell = {});

// Leaves the labels beside a session's journal, for the list of sessions.
void save_labels(const PersonResults& tasks, const std::filesystem::path& session_folder);

}  // namespace kindred
