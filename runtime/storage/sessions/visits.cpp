#include "runtime/storage/sessions/visits.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <iomanip>
#include <sstream>

namespace kindred {
namespace {

// Of a date as utc_date writes it.
Moment moment_of(const std::string& date) {
  using namespace std::chrono;
  std::tm parts{};
  if (!(std::istringstream(date) >> std::get_time(&parts, "%Y-%m-%dT%H:%M:%S"))) return {};
  return sys_days(year(parts.tm_year + 1900) / (parts.tm_mon + 1) / parts.tm_mday) + hours(parts.tm_hour) +
         minutes(parts.tm_min) + seconds(parts.tm_sec);
}

Moment hours_after(Moment moment, double hours) { return moment + std::chrono::seconds(std::llround(hours * 3600)); }

std::string local_time(Moment moment) {
  return fmt::format("{:%a %d %b %H:%M}", fmt::localtime(moment.time_since_epoch().count()));
}

// A crash between a visit's last answer and its last screen leaves its end undated. The nearest that is known then is
// when that sitting began, and how far its clock had come.
Moment end_of_last_visit(const JournalContents& journal) {
  const SessionState& state = journal.state;
  if (const VisitEnd* const end = state.end_of_visit()) return moment_of(end->date);
  std::string began = journal.header.started.value_or("");
  Seconds first = never;
  Seconds last = 0;
  for (const Record& record : state.course) {
    if (const auto* resume = std::get_if<ResumeRecord>(&record); resume != nullptr && resume->step < state.next_step) {
      began = resume->date;
      first = never;
    } else if (const auto* trial = std::get_if<TrialStart>(&record)) {
      last = trial->onset;
      first = std::min(first, last);
    }
  }
  return hours_after(moment_of(began), std::max(0.0, last - first) / 3600);
}

}  // namespace

Moment DueVisit::opens() const { return hours_after(last_ended, plan.earliest); }

double DueVisit::hours_until(Moment moment) const { return static_cast<double>((moment - last_ended).count()) / 3600; }

DueVisit::Timeliness DueVisit::timeliness(Moment now) const {
  const double hours = hours_until(now);
  if (plan.allows(hours)) return Timeliness::due;
  return hours < plan.earliest ? Timeliness::early : Timeliness::overdue;
}

std::string DueVisit::when() const {
  if (!plan.latest) return "at any time";
  return fmt::format("from {} until {}", local_time(opens()), local_time(hours_after(last_ended, *plan.latest)));
}

VisitStart DueVisit::start(Moment now, const std::string& id_prefix) const {
  return {step, utc_date_of(now), hours_until(now), timeliness(now) == Timeliness::due, id_prefix};
}

std::optional<DueVisit> due_visit(const JournalContents& journal) {
  const Schedule& schedule = journal.header.schedule;
  const std::size_t step = journal.state.next_step;
  const auto* const plan = step_as<VisitStep>(schedule, step);
  if (plan == nullptr) return std::nullopt;
  return DueVisit{step, *plan, visit_of(schedule, step) + 1, visit_count(schedule), end_of_last_visit(journal)};
}

}  // namespace kindred
