#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "models/core/progress.hpp"
#include "runtime/data/trials.hpp"
#include "runtime/storage/sessions/amendments.hpp"
#include "runtime/storage/sessions/session_folder.hpp"
#include "runtime/storage/sessions/visits.hpp"

namespace kindred {

struct ListedSession {
  enum class Status { finished, unfinished, running, unreadable };
  std::filesystem::path folder;
  std::uintmax_t journal_size = 0;
  Status status = Status::unreadable;
  Origin origin = Origin::real;
  std::string first_id;  // the journal's
  std::string id;        // after any correction
  std::string session;
  std::string started;
  std::string condition;
  std::string version;  // of the experiment
  std::size_t trials = 0;
  std::string labels;
  std::vector<Amendment> amendments;
  std::string exclusion;
  std::vector<std::string> problems;
  std::optional<DueVisit> visit;  // that an unfinished session is waiting for

  [[nodiscard]] bool dropped_out() const { return status == Status::unfinished && has_dropped_out(amendments); }
};

// The sessions in DATA/<study>, the latest first. It holds one journal in memory at a time, and does not read again a
// finished one that is among `known` with the same size. A session that cannot be read is listed with the reason.
std::vector<ListedSession> list_sessions(const std::filesystem::path& study_folder,
                                         std::span<const ListedSession> known, const Progress& progress);

// The real people who are waiting for a visit, the earliest due first. Of a session's copies, the longest counts.
std::vector<ListedSession> awaited_sessions(std::vector<ListedSession> copies);

}  // namespace kindred
