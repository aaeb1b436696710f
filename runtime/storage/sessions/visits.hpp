#pragma once

#include <optional>
#include <string>

#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/session_folder.hpp"

namespace kindred {

// The visit that someone is waiting for.
struct DueVisit {
  enum class Timeliness { early, due, overdue };

  std::size_t step = 0;
  VisitStep plan;
  std::size_t number = 0;  // from 1
  std::size_t count = 0;   // of all their visits
  Moment last_ended;

  [[nodiscard]] Moment opens() const;
  [[nodiscard]] double hours_until(Moment moment) const;
  [[nodiscard]] Timeliness timeliness(Moment now) const;
  // "from Fri 15 Jan 06:10 until Fri 15 Jan 14:10", on this PC's clock, or "at any time".
  [[nodiscard]] std::string when() const;
  [[nodiscard]] VisitStart start(Moment now, const std::string& id_prefix) const;
};

// Nothing unless the session is between two visits.
std::optional<DueVisit> due_visit(const JournalContents& journal);

}  // namespace kindred
