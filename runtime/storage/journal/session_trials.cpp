#include "runtime/storage/journal/session_trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/session/keys.hpp"
#include "runtime/session/score.hpp"
#include "runtime/storage/journal/record_json.hpp"

namespace kindred {
namespace {

std::string seconds_text(std::optional<Seconds> time, std::optional<Seconds> since = 0) {
  return time && since ? fmt::format("{:.6f}", *time - *since) : "";
}

// What the other records say about one trial.
struct Circumstances {
  int early_keys = 0;
  std::optional<KeyPress> late_key;
  int showings = 0;
  int run = 1;
  std::optional<Seconds> pulse;
  std::vector<std::string> gaps;  // since the trial before it
  std::optional<Seconds> paused_for;
  std::string resumed;
};

// Gaps gather until the next trial starts, and go to that trial.
class CircumstanceFinder {
 public:
  explicit CircumstanceFinder(const SessionState& state) {
    for (const Record& record : state.course) std::visit([this](const auto& kind) { note(kind); }, record);
    for (const UnscoredKey& key : state.unscored_keys) {
      if (key.late) {
        by_step_[key.step].late_key = key.press;
      } else {
        ++by_step_[key.step].early_keys;
      }
    }
  }

  const Circumstances& of(std::size_t step) { return by_step_[step]; }

 private:
  void note(const TrialStart& start) {
    Circumstances& trial = by_step_[start.step];
    ++trial.showings;
    trial.run = pending_.run;
    trial.pulse = pending_.pulse;
    trial.gaps.insert(trial.gaps.end(), pending_.gaps.begin(), pending_.gaps.end());
    if (pending_.paused_for) trial.paused_for = trial.paused_for.value_or(0) + *pending_.paused_for;
    if (!pending_.resumed.empty()) trial.resumed = pending_.resumed;
    pending_ = {.run = pending_.run, .pulse = pending_.pulse};
  }
  void note(const PauseRecord& pause) {
    pending_.gaps.push_back(name_of(pause.reason));
    paused_at_ = pause.time;
  }
  void note(const ContinueRecord& end) {
    if (paused_at_) pending_.paused_for = pending_.paused_for.value_or(0) + end.time - *paused_at_;
    paused_at_.reset();
  }
  void note(const ResumeRecord& resume) {
    ++pending_.run;
    pending_.gaps.emplace_back("resume");
    pending_.resumed = resume.date;
    pending_.pulse.reset();
    paused_at_.reset();
  }
  void note(const VisitStart& /*visit*/) {
    if (!pending_.gaps.empty()) pending_.gaps.back() = "visit";  // in place of the "resume" that comes with it
  }
  void note(const PulseRecord& pulse) {
    if (pulse.starts_block) pending_.pulse = pulse.time;
  }
  void note(const auto& /*other*/) {}

  std::map<std::size_t, Circumstances> by_step_;
  Circumstances pending_;
  std::optional<Seconds> paused_at_;
};

bool was_interrupted(const TrialRecord& record, const Circumstances& around) {
  return record.interrupted || around.showings > 1;
}

// Each only where the phase has it. `points_total` is with this trial's.
void add_mask_and_feedback(Details& details, const Schedule& schedule, const TrialRecord& record, double points_total) {
  const auto& step = std::get<TrialStep>(schedule.steps[record.step]);
  const Phase& phase = schedule.phases[step.phase];
  if (phase.timing.mask > 0) {
    details.emplace_back("mask_onset", seconds_text(record.mask_onset));
    details.emplace_back("mask_duration", seconds_text(record.mask_offset, record.mask_onset));
  }
  if (!phase.feedback) return;
  details.emplace_back("feedback_onset", seconds_text(record.feedback_onset));
  if (!std::ranges::all_of(phase.feedback->consequences, &Sound::is_silent, &Consequence::sound))
    details.emplace_back("sound_onset", seconds_text(record.sound_onset));
  if (!gives_points(phase)) return;
  details.emplace_back("points", points_text(points_for(schedule, step, record.response)));
  details.emplace_back("points_total", points_text(points_total));
}

Details course_of_trial(const Schedule& schedule, const TrialRecord& record, const Circumstances& around) {
  const auto& step = std::get<TrialStep>(schedule.steps[record.step]);
  const Phase& phase = schedule.phases[step.phase];
  const std::optional<KeyPress>& answer = record.answer;
  const std::optional<Seconds> answered = answer ? std::optional(answer->time) : std::nullopt;
  const Choice* const late = around.late_key ? choice_for(schedule, phase, *around.late_key) : nullptr;
  Details details{{std::string(observed_column), phase.task.is_answered_by(Controls::Reply::none) ? "1" : "0"},
                  {"key", answer ? answer->key : ""},
                  {"device", answer ? name_of(answer->device) : ""},
                  {"rt_from_prompt", seconds_text(answered, record.prompt_onset)},
                  {"intended_onset", seconds_text(record.intended_onset)},
                  {"onset", seconds_text(record.onset)},
                  {"onset_from_pulse", step.onset ? seconds_text(record.onset, around.pulse) : ""},
                  {"intended_duration", seconds_text(record.intended_duration)},
                  {"stimulus_duration", seconds_text(record.stimulus_offset, record.onset)},
                  {"late_frames", std::to_string(record.late_frames)},
                  {"early_keys", std::to_string(around.early_keys)},
                  {"late_response", late != nullptr ? late->response : ""},
                  {"interrupted", was_interrupted(record, around) ? "1" : "0"},
                  {"showings", std::to_string(std::max(around.showings, 1))},
                  {"gap_before", fmt::to_string(fmt::join(around.gaps, " "))},
                  {"paused_for", seconds_text(around.paused_for)},
                  {"run", std::to_string(around.run)},
                  {"resumed", around.resumed}};
  if (phase.task.controls().scale != nullptr) {
    const std::optional<Rating>& rating = record.rating;
    details.emplace_back("scale_value", rating ? fmt::to_string(rating->value) : "");
    details.emplace_back("scale_rt", rating ? seconds_text(rating->press.time, rating->onset) : "");
  }
  return details;
}

void add_item_details(Details& details, const TrialStep& step) {
  for (int number = 0; const double value : step.stimuli.front().displayed) {
    details.emplace_back(fmt::format("displayed_{}", ++number), fmt::to_string(value));
  }
  details.insert(details.end(), step.details.begin(), step.details.end());
}

}  // namespace

std::vector<Trial> trials_of(const Schedule& schedule, const SessionState& state, std::size_t task,
                             TrialColumns columns) {
  // Counted along the schedule, so that a skip or a damaged line leaves a gap in the numbers.
  std::vector<int> numbers;
  numbers.reserve(schedule.steps.size());
  for (int number = 0; const Step& step : schedule.steps) {
    const auto* const trial = std::get_if<TrialStep>(&step);
    numbers.push_back(trial != nullptr && !schedule.phases[trial->phase].practice ? ++number : number);
  }
  CircumstanceFinder circumstances(state);
  const bool has_visits = visit_count(schedule) > 1;
  std::vector<Trial> trials;
  trials.reserve(state.trials.size());
  double points_total = 0;
  for (const TrialRecord& record : state.trials) {
    const auto& step = std::get<TrialStep>(schedule.steps[record.step]);
    const Phase& phase = schedule.phases[step.phase];
    if (phase.practice) continue;
    if (gives_points(phase)) points_total += points_for(schedule, step, record.response);
    if (phase.learning_task != task) continue;
    const std::optional<KeyPress>& answer = record.answer;
    const Given given{record.response, record.rating ? std::optional(record.rating->value) : std::nullopt};
    const Circumstances& around = circumstances.of(record.step);
    Details details = columns == TrialColumns::all ? course_of_trial(schedule, record, around) : Details();
    details.emplace(details.begin(), phase_name_column, phase.name);
    add_item_details(details, step);
    if (has_visits) details.emplace_back("visit", std::to_string(visit_of(schedule, record.step)));
    if (columns == TrialColumns::all) add_mask_and_feedback(details, schedule, record, points_total);
    trials.push_back({.role = phase.role,
                      .segment = phase.segment,
                      .features = step.stimuli.front().features,
                      .category = step.category,
                      .answer = phase.task.answer(asked_in(schedule, step), given),
                      .block = step.block,
                      .number = numbers[record.step],
                      // In whole microseconds, as the journal's times are.
                      .rt = answer ? parse_number(seconds_text(answer->time, record.onset)) : std::nullopt,
                      .late_frames = record.late_frames,
                      .interrupted = was_interrupted(record, around),
                      .details = details,
                      .item = rates_items(phase.role) ? "" : step.stimuli.front().name});
  }
  trials.shrink_to_fit();  // the other tasks have the rest
  return trials;
}

}  // namespace kindred
