#include "runtime/session/simulated_participant.hpp"

#include <algorithm>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"

namespace kindred {
namespace {

constexpr Seconds reading_time = 5;
constexpr Seconds longest_answer = 2;

std::size_t category_index(const Schedule& schedule, const std::string& name) {
  return std::ranges::find(schedule.categories, name) - schedule.categories.begin();
}

// The design's own prototypes, or else those that the analysis will derive from its training.
std::vector<models::Stimulus> prototypes_of(const Schedule& schedule) {
  if (!schedule.prototypes.empty()) return schedule.prototypes;
  models::Feedback feedback(schedule.categories.size());
  for (const Step& step : schedule.steps) {
    const auto* const trial = std::get_if<TrialStep>(&step);
    if (trial == nullptr || schedule.phases[trial->phase].role != Role::training) continue;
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
    if (std::holds_alternative<screen::Page>(part)) planned_ = {schedule_.continue_key, now_ + reading_time};
    if (std::holds_alternative<screen::Prompt>(part) && !planned_) planned_ = answer();
    if (std::holds_alternative<screen::Feedback>(part) && schedule_.phases[trial().phase].role == Role::training) {
      learner_.study(trial().stimuli.front().features, category_index(schedule_, trial().category));
    }
  }
  return now_;
}

std::optional<InputEvent> SimulatedParticipant::wait_until(Seconds deadline) {
  if (planned_ && planned_->time <= deadline) {
    now_ = planned_->time;
    return *std::exchange(planned_, std::nullopt);
  }
  now_ = std::max(now_, deadline);
  return std::nullopt;
}

const TrialStep& SimulatedParticipant::trial() const { return std::get<TrialStep>(schedule_.steps[state_.next_step]); }

KeyPress SimulatedParticipant::answer() {
  const Phase& phase = schedule_.phases[trial().phase];
  const models::Stimulus& item = trial().stimuli.front().features;
  std::string response;
  if (phase.role == Role::recognition) {
    response = random_.uniform() < learner_.old_probability(item) ? old_response : new_response;
  } else {
    response = schedule_.categories[random_.choose(learner_.category_probabilities(item))];
  }
  const Seconds time_left = phase.timing.response_window.value_or(never) - phase.timing.prompt_delay;
  return {std::ranges::find(phase.choices, response, &Choice::response)->key,
          now_ + random_.uniform(0.3, 0.9) * std::min(time_left, longest_answer)};
}

}  // namespace kindred
