#include "runtime/session/records.hpp"

#include <algorithm>

namespace kindred {

void SessionState::apply(const Record& record) {
  const auto keep = [this](const TrialRecord& trial) {
    if (!trials.empty() && trials.back().step == trial.step) trials.pop_back();
    trials.push_back(trial);
    next_step = std::max(next_step, trial.step + 1);  // a criterion may have been met during its feedback
  };
  if (const auto* text = std::get_if<TextRecord>(&record)) {
    next_step = text->step + 1;
  } else if (const auto* key = std::get_if<UnscoredKey>(&record)) {
    unscored_keys.push_back(*key);
  } else if (const auto* trial = std::get_if<TrialRecord>(&record)) {
    keep(*trial);
  } else if (const auto* outcome = std::get_if<OutcomeRecord>(&record)) {
    keep(outcome->trial);
    trials.back().interrupted = true;  // until the whole trial replaces it
  } else if (!std::holds_alternative<StopRecord>(record)) {
    if (const auto* skip = std::get_if<SkipRecord>(&record)) next_step = skip->next;
    course.push_back(record);
  }
}

}  // namespace kindred
