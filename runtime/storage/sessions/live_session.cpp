#include "runtime/storage/sessions/live_session.hpp"

#include "runtime/design/outline/procedure.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "runtime/storage/sessions/amendments.hpp"

namespace kindred {
namespace fs = std::filesystem;

std::optional<LiveSession> live_session(const fs::path& study_folder, fs::file_time_type since) {
  fs::path latest;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(study_folder, absent)) {
    const fs::file_time_type written = fs::last_write_time(entry.path() / journal_file_name, absent);
    if (!absent && written > since) std::tie(latest, since) = std::pair(entry.path() / journal_file_name, written);
  }
  if (latest.empty()) return std::nullopt;
  const JournalContents journal = read_journal(latest);
  const Schedule& schedule = journal.header.schedule;
  LiveSession live{amended_id(read_amendments(latest.parent_path()), journal.header.participant)};
  for (const PhaseOutline& outline : outline_of(schedule)) {
    const Phase& phase = schedule.phases[live.phases.size()];
    live.phases.push_back({schedule.tasks[phase.learning_task].prefix() + phase.name, outline.trials});
  }
  for (const TrialRecord& trial : journal.state.trials) {
    const auto& step = std::get<TrialStep>(schedule.steps[trial.step]);
    const std::string right = correct_response(schedule, step);
    const bool is_watched = schedule.phases[step.phase].task.is_answered_by(Controls::Reply::none);
    LivePhase& phase = live.phases[step.phase];
    ++phase.done;
    phase.missed += trial.answer || trial.rating || is_watched ? 0 : 1;
    if (right.empty() || trial.response.empty()) continue;
    ++phase.scored;
    phase.right += trial.response == right ? 1 : 0;
  }
  return live;
}

}  // namespace kindred
