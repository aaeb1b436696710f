#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "models/core/progress.hpp"
#include "runtime/storage/sessions/amendments.hpp"
#include "runtime/storage/sessions/journal_summary.hpp"
#include "runtime/storage/sessions/session_folder.hpp"

namespace kindred {

struct ListedSession : JournalSummary {
  enum class Status { finished, unfinished, running, unreadable };
  std::filesystem::path folder;
  std::uintmax_t journal_size = 0;
  std::filesystem::file_time_type journal_written;
  Status status = Status::unreadable;
  std::string id;  // after any correction
  std::string labels;
  std::vector<Amendment> amendments;
  std::string exclusion;

  [[nodiscard]] bool dropped_out() const { return status == Status::unfinished && has_dropped_out(amendments); }
};

// The sessions in DATA/<study>, the latest first. A journal among `known` is not read again unless its size or its date
// has changed. A session that cannot be read is listed with the reason.
std::vector<ListedSession> list_sessions(const std::filesystem::path& study_folder,
                                         std::span<const ListedSession> known, const Progress& progress);

// The real people who are waiting for a visit, the earliest due first. Of a session's copies, the longest counts.
std::vector<ListedSession> awaited_sessions(std::vector<ListedSession> copies);

}  // namespace kindred
