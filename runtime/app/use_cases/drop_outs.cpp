#include "runtime/app/use_cases/drop_outs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/sessions/record_changes.hpp"

namespace kindred {
namespace {

// Returns the failures of its backup.
std::vector<std::string> give_up_place(const StoppedSession& session, const Study& study, const PcProfile& profile,
                                       const Observer& observer) {
  std::vector<std::string> failures =
      amend_session(session.folder, Amendment::Kind::drop_out, "", {study.backup, profile.backup_folder});
  observer.tell({Remark::Kind::aside, session.participant + " has dropped out, so their place is free."});
  return failures;
}

}  // namespace

void record_drop_outs(const RunRequest& options, const SessionRequest& request, const PcProfile& profile,
                      const Observer& observer) {
  const Study study = load_study(request.config);
  const std::vector<StoppedSession> stopped = stopped_sessions(study, request);
  std::set<const StoppedSession*> gone;
  for (const std::string& id : options.dropped_out) {
    const auto found = std::ranges::find(stopped, comparable_name(checked_participant_id(id)),
                                         [](const StoppedSession& one) { return comparable_name(one.participant); });
    if (found == stopped.end()) {
      throw InputError(fmt::format(
          "--dropped-out {}: no unfinished session of this PC holds a place under that ID. Check the ID and --data.",
          id));
    }
    gone.insert(&*found);
  }
  std::vector<std::string> failures;
  for (const StoppedSession* const session : gone) failures = give_up_place(*session, study, profile, observer);
  if (failures.empty() || !options.participant.empty()) return;  // a session's start tries again, and says so
  throw std::runtime_error(fmt::to_string(fmt::join(failures, "\n")));
}

bool ask_about_places(ParticipantWindow& window, const Study& study, const SessionRequest& request,
                      const PcProfile& profile, const Observer& observer) {
  for (const StoppedSession& session : stopped_sessions(study, request)) {
    const std::optional<DueVisit>& visit = session.visit;
    if (visit && visit->timeliness(present_moment()) != DueVisit::Timeliness::overdue) continue;
    const std::string title = fmt::format("Has {} dropped out?", session.participant);
    const std::string text = fmt::format(
        "{}. It still holds its place in the study, with its condition and "
        "counterbalancing. Their trials are kept either way.",
        visit ? fmt::format("Their session was due to go on with visit {} {}", visit->number, visit->when())
              : fmt::format("Their session of {:.10} stopped after {}", session.started,
                            counted(session.trials, "trial")));
    observer.tell({Remark::Kind::aside,
                   fmt::format("{}\n{}\nAnswer in Kindred's window. Enter keeps their place.", title, text)});
    const std::optional<std::size_t> answer = window.choose(
        title, text, {"No, they may come back: keep their place", "Yes: give their place to someone else"});
    if (!answer) return false;
    if (*answer == 1) give_up_place(session, study, profile, observer);  // a failed backup has had its notice
  }
  return true;
}

}  // namespace kindred
