#include "runtime/storage/session_trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/common/text.hpp"

namespace kindred {
namespace {

std::string seconds_text(std::optional<Seconds> time, Seconds since = 0) {
  return time ? fmt::format("{:.6f}", *time - since) : "";
}

// Two tests of one kind are told apart by their names.
std::string segment_of(const Schedule& schedule, const Phase& phase) {
  const bool repeated =
      phase.role != Role::training && std::ranges::count(schedule.phases, phase.role, &Phase::role) > 1;
  return repeated ? phase.name : "";
}

struct UnscoredKeys {
  int early = 0;
  std::optional<KeyPress> late;
};

Trial trial_of(const Schedule& schedule, const TrialRecord& record, const UnscoredKeys& keys) {
  const auto& step = std::get<TrialStep>(schedule.steps[record.step]);
  const Phase& phase = schedule.phases[step.phase];
  const std::optional<Seconds> answered = record.answer ? std::optional(record.answer->time) : std::nullopt;
  const auto late = std::ranges::find(phase.choices, keys.late ? keys.late->key : "", &Choice::key);
  return {
      .role = phase.role,
      .segment = segment_of(schedule, phase),
      .features = step.stimuli.front().features,
      .category = step.category,
      .response = record.response,
      .block = step.block,
      .rt = parse_number(seconds_text(answered, record.onset)),  // in whole microseconds, as the journal's times are
      .details = {{"phase_name", phase.name},
                  {"key", record.answer ? record.answer->key : ""},
                  {"rt_from_prompt", seconds_text(answered, record.prompt_onset.value_or(record.onset))},
                  {"onset", seconds_text(record.onset)},
                  {"stimulus_duration", seconds_text(record.stimulus_offset, record.onset)},
                  {"early_keys", std::to_string(keys.early)},
                  {"late_response", late != phase.choices.end() ? late->response : ""}}};
}

}  // namespace

std::vector<Trial> trials_of(const Schedule& schedule, const SessionState& state) {
  std::map<std::size_t, UnscoredKeys> unscored;
  for (const UnscoredKey& key : state.unscored_keys) {
    if (key.late) {
      unscored[key.step].late = key.press;
    } else {
      ++unscored[key.step].early;
    }
  }
  // Counted along the schedule, so that a damaged line leaves a gap in the numbers.
  std::vector<int> numbers;
  numbers.reserve(schedule.steps.size());
  for (int number = 0; const Step& step : schedule.steps) {
    numbers.push_back(std::holds_alternative<TrialStep>(step) ? ++number : number);
  }
  std::vector<Trial> trials;
  for (const TrialRecord& record : state.trials) {
    trials.push_back(trial_of(schedule, record, unscored[record.step]));
    trials.back().number = numbers[record.step];
  }
  return trials;
}

}  // namespace kindred
