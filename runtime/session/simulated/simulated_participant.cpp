#include "runtime/session/simulated/simulated_participant.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"

namespace kindred {
namespace {

constexpr Seconds reading_time = 5;
constexpr Seconds quickest_answer = 0.3;
constexpr Seconds longest_answer = 2;

std::size_t category_index(const Schedule& schedule, const std::string& name) {
  return std::ranges::find(schedule.categories, name) - schedule.categories.begin();
}

bool teaches(const Phase& phase) { return phase.role == Role::training && !phase.practice; }

models::Feedback all_teaching(const Schedule& schedule) {
  models::Feedback feedback(schedule.categories.size());
  for (const Step& step : schedule.steps) {
    const auto* const trial = std::get_if<TrialStep>(&step);
    if (trial == nullptr || !teaches(schedule.phases[trial->phase])) continue;
    feedback.add(trial->stimuli.front().features, category_index(schedule, trial->category), 1);
  }
  return feedback;
}

// The design's own prototypes, or else those that the analysis will derive from its training.
std::vector<models::Stimulus> prototypes_of(const Schedule& schedule, const models::Feedback& teaching) {
  if (!schedule.prototypes.empty()) return schedule.prototypes;
  if (!teaching.covers_every_category()) {
    throw InputError(
        "A model cannot take part without prototypes or training in every category. Add either to the config.");
  }
  return models::derive_prototypes(teaching.memory());
}

}  // namespace

SimulatedParticipant::SimulatedParticipant(std::string_view model, const Schedule& schedule, const SessionState& state,
                                           models::StreamKey key, const AnalysisSettings& settings, models::Noise noise)
    : schedule_(schedule), state_(state), rater_(model, schedule), random_(key.with("responses")) {
  if (std::ranges::all_of(schedule.phases, rates_items, &Phase::role)) {
    if (noise != models::Noise::none)
      throw InputError("Noise acts on category learning, and this study has none. Leave out --noise.");
    return;
  }
  const models::Feedback teaching = all_teaching(schedule);
  learner_.emplace(model, prototypes_of(schedule, teaching), key.with("parameters"),
                   models::LearnerSettings{settings.euclidean, settings.gaussian, settings.fixed, noise,
                                           teaching.memory(), settings.strength});
}

std::vector<std::pair<std::string, double>> SimulatedParticipant::parameters() const {
  if (!learner_) return {};
  return learner_->parameters();
}

Seconds SimulatedParticipant::show(const screen::Screen& screen) {
  for (const screen::Part& part : screen) {
    if (std::holds_alternative<screen::Page>(part)) plan_key(key_for_page(), now_ + reading_time);
    if (std::holds_alternative<screen::Pause>(part)) plan_key("return", now_ + reading_time);
    if (std::holds_alternative<screen::Prompt>(part) && !planned_) choose();
    if (const auto* scale = std::get_if<screen::RatingScale>(&part); scale != nullptr && !planned_) rate(*scale);
    if (const auto* feedback = std::get_if<screen::Feedback>(&part)) learn(feedback->verdict == screen::Verdict::label);
  }
  return now_;
}

std::optional<InputEvent> SimulatedParticipant::wait_until(Seconds deadline) {
  if (planned_ && planned_time_ <= deadline) {
    now_ = planned_time_;
    return std::exchange(planned_, std::nullopt);
  }
  if (deadline == never) throw std::logic_error("The session waits for a key that the model was not asked for.");
  now_ = std::max(now_, deadline);
  return std::nullopt;
}

void SimulatedParticipant::plan_key(std::string key, Seconds time) {
  planned_ = KeyPress{std::move(key), time};
  planned_time_ = time;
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
  if (teaches(phase)) learner_->study(step.stimuli.front().features, category_index(schedule_, step.category));
  if (observed && !timing_of(phase, step).stimulus) plan_key(schedule_.continue_key, now_ + longest_answer);
}

Seconds SimulatedParticipant::time_of_answer() {
  const Timing& timing = timing_of(schedule_.phases[trial().phase], trial());
  const Seconds time_left = timing.response_window.value_or(never) - timing.prompt_delay;
  return now_ + random_.uniform(0.3, 0.9) * std::min(time_left, longest_answer);
}

// Practice is answered at random.
Intent SimulatedParticipant::intent() {
  const Phase& phase = schedule_.phases[trial().phase];
  if (!phase.practice) return phase.task.simulate(asked_in(schedule_, trial()), *this);
  const std::span<const Choice> choices = phase.task.controls().choices;
  return choices.empty() ? Intent{.share = random_.uniform()} : Intent{choices[random_.below(choices.size())].response};
}

void SimulatedParticipant::choose() {
  const Controls controls = schedule_.phases[trial().phase].task.controls();
  const auto [response, share] = intent();
  if (controls.second_scale() != nullptr) confidence_ = share;
  plan_key(std::ranges::find(controls.choices, response, &Choice::response)->key, time_of_answer());
}

void SimulatedParticipant::rate(const screen::RatingScale& scale) {
  const std::optional<double> confidence = std::exchange(confidence_, std::nullopt);
  const double share = confidence ? *confidence : intent().share;
  const auto point = static_cast<std::size_t>(std::lround(share * (scale.points - 1)));
  planned_time_ = confidence ? now_ + quickest_answer : time_of_answer();
  planned_ =
      scale.keys.empty() ? InputEvent(SliderTouch{point, planned_time_}) : KeyPress{scale.keys[point], planned_time_};
}

}  // namespace kindred
