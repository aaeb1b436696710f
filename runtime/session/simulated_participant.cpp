#include "runtime/session/simulated_participant.hpp"

#include <algorithm>
#include <stdexcept>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"

namespace kindred {
namespace {

constexpr Seconds reading_time = 5;
constexpr Seconds longest_answer = 2;

std::size_t category_index(const Schedule& schedule, const std::string& name) {
  return std::ranges::find(schedule.categories, name) - schedule.categories.begin();
}

bool teaches(const Phase& phase) { return phase.role == Role::training && !phase.practice; }

// The design's own prototypes, or else those that the analysis will derive from its training.
std::vector<models::Stimulus> prototypes_of(const Schedule& schedule) {
  if (!schedule.prototypes.empty()) return schedule.prototypes;
  models::Feedback feedback(schedule.categories.size());
  for (const Step& step : schedule.steps) {
    const auto* const trial = std::get_if<TrialStep>(&step);
    if (trial == nullptr || !teaches(schedule.phases[trial->phase])) continue;
    feedback.add(trial->stimuli.front().features, category_index(schedule, trial->category), 1);
  }
  if (!feedback.covers_every_category()) {
    throw InputError(
        "A model cannot take part without prototypes or training in every category. Add either to the config.");
  }
  return models::derive_prototypes(feedback.memory());
}

}  // namespace

SimulatedParticipant::SimulatedParticipant(std::string_view model, const Schedule& schedule, const SessionState& state,
                                           models::StreamKey key)
    : schedule_(schedule),
      state_(state),
      learner_(model, prototypes_of(schedule), key.with("parameters")),
      random_(key.with("responses")) {}

Seconds SimulatedParticipant::show(const screen::Screen& screen) {
  for (const screen::Part& part : screen) {
    if (std::holds_alternative<screen::Page>(part)) planned_ = {key_for_page(), now_ + reading_time};
    if (std::holds_alternative<screen::Pause>(part)) planned_ = {"return", now_ + reading_time};
    if (std::holds_alternative<screen::Prompt>(part) && !planned_) planned_ = answer();
    if (const auto* feedback = std::get_if<screen::Feedback>(&part)) learn(feedback->verdict == screen::Verdict::label);
  }
  return now_;
}

std::optional<InputEvent> SimulatedParticipant::wait_until(Seconds deadline) {
  if (planned_ && planned_->time <= deadline) {
    now_ = planned_->time;
    return *std::exchange(planned_, std::nullopt);
  }
  if (deadline == never) throw std::logic_error("The session waits for a key that the model was not asked for.");
  now_ = std::max(now_, deadline);
  return std::nullopt;
}

const TrialStep& SimulatedParticipant::trial() const { return std::get<TrialStep>(schedule_.steps[state_.next_step]); }

// The model plays the scanner too.
const std::string& SimulatedParticipant::key_for_page() const {
  if (state_.next_step == schedule_.steps.size()) return schedule_.continue_key;
  const auto* const page = std::get_if<TextStep>(&schedule_.steps[state_.next_step]);
  return page == nullptr || page->kind == TextStep::Kind::pulse ? schedule_.pulse_key : schedule_.continue_key;
}

// Feedback follows a trial's outcome, by when the state has moved on; an observed item's label comes before it.
void SimulatedParticipant::learn(bool observed) {
  const TrialStep& step = observed ? trial() : std::get<TrialStep>(schedule_.steps[state_.trials.back().step]);
  const Phase& phase = schedule_.phases[step.phase];
  if (teaches(phase)) learner_.study(step.stimuli.front().features, category_index(schedule_, step.category));
  if (observed && !timing_of(phase, step).stimulus) planned_ = {schedule_.continue_key, now_ + longest_answer};
}

KeyPress SimulatedParticipant::answer() {
  const Phase& phase = schedule_.phases[trial().phase];
  const models::Stimulus& item = trial().stimuli.front().features;
  std::string response;
  if (phase.practice) {
    response = phase.choices[random_.below(phase.choices.size())].response;
  } else if (phase.role == Role::recognition) {
    response = random_.uniform() < learner_.old_probability(item) ? old_response : new_response;
  } else {
    response = schedule_.categories[random_.choose(learner_.category_probabilities(item))];
  }
  const Timing& timing = timing_of(phase, trial());
  const Seconds time_left = timing.response_window.value_or(never) - timing.prompt_delay;
  return {std::ranges::find(phase.choices, response, &Choice::response)->key,
          now_ + random_.uniform(0.3, 0.9) * std::min(time_left, longest_answer)};
}

}  // namespace kindred
