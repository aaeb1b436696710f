#include "runtime/session/simulated/simulated_participant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "models/core/errors.hpp"
#include "models/core/feedback.hpp"
#include "runtime/data/lone_category.hpp"

namespace kindred {
namespace {

constexpr Seconds reading_time = 5;
constexpr Seconds quickest_answer = 0.3;
constexpr Seconds longest_answer = 2;

bool teaches(const Phase& phase) { return phase.role == Role::training && !phase.practice; }

std::optional<std::size_t> lone_in(const LearningTask& task) { return lone_category(task.categories, task.prototypes); }

// The category as the learner numbers it. Of A and not-A, it learns A alone.
std::optional<std::size_t> lesson_of(const Schedule& schedule, const TrialStep& trial) {
  if (!teaches(schedule.phases[trial.phase])) return std::nullopt;
  const std::size_t category = asked_in(schedule, trial).place_of(trial.category);
  const auto lone = lone_in(task_of(schedule, trial));
  if (!lone) return category;
  return category == lone ? std::optional<std::size_t>(0) : std::nullopt;
}

// The design's own prototypes, or else those that the analysis will derive from its training.
std::vector<models::Stimulus> prototypes_of(const LearningTask& task, const models::Feedback& teaching) {
  if (!task.prototypes.empty()) return lone_in(task) ? std::vector(1, task.prototypes.front()) : task.prototypes;
  if (!teaching.covers_every_category()) {
    throw InputError(
        "A model cannot take part without prototypes or training in every category. Add either to the config.");
  }
  return models::derive_prototypes(teaching.memory());
}

// Near its category's, and the same for every simulated person.
models::Stimulus made_up_features(const TrialStep& trial) {
  constexpr std::size_t dimensions = 4;
  constexpr double spread = 0.15;
  models::RandomStream category(models::StreamKey(0).with(trial.category));
  models::RandomStream item(models::StreamKey(1).with(trial.stimuli.front().name));
  models::Stimulus features(dimensions);
  for (double& value : features) {
    value = category.uniform();
    value += spread * item.normal();
  }
  return features;
}

InputEvent answer_on_scale(const std::vector<std::string>& keys, std::size_t point, Seconds time) {
  return keys.empty() ? InputEvent(SliderTouch{point, time}) : KeyPress{keys[point], time};
}

std::string made_up_text(const QuestionStep& question, models::RandomStream& random) {
  if (question.kind == QuestionStep::Kind::text) return "simulated";
  constexpr double usual_range = 10;
  const double low = question.low.value_or(std::min(0.0, question.high.value_or(usual_range) - usual_range));
  const double high = question.high.value_or(low + usual_range);
  return fmt::format("{}", std::clamp(std::round(random.uniform(low, high)), low, high));
}

}  // namespace

SimulatedParticipant::SimulatedParticipant(std::string_view model, const Schedule& schedule, const SessionState& state,
                                           models::StreamKey key, const AnalysisSettings& settings, models::Noise noise)
    : schedule_(schedule),
      state_(state),
      rater_(model, schedule),
      random_(key.with("responses")),
      form_random_(key.with("forms")) {
  std::map<std::size_t, models::Feedback> teaching;          // by task
  std::map<std::size_t, std::set<models::Stimulus>> sorted;  // into A and not-A
  for (const Step& step : schedule.steps) {
    const auto* const trial = std::get_if<TrialStep>(&step);
    if (trial == nullptr || rates_items(schedule.phases[trial->phase].role)) continue;
    const Phase& phase = schedule.phases[trial->phase];
    const Asked asked = asked_in(schedule, *trial);
    if (asked.item().empty()) made_up_.try_emplace(trial->stimuli.front().name, made_up_features(*trial));
    const bool lone = lone_in(task_of(schedule, *trial)).has_value();
    models::Feedback& feedback =
        teaching.try_emplace(phase.learning_task, lone ? 1 : asked.categories.size()).first->second;
    if (const auto lesson = lesson_of(schedule, *trial)) feedback.add(perceived(*trial, asked.item()), *lesson, 1);
    if (lone && phase.task.is_answered_by(Controls::Reply::choice))
      sorted[phase.learning_task].insert(perceived(*trial, asked.item()));
  }
  if (teaching.empty() && noise != models::Noise::none)
    throw InputError("Noise acts on category learning, and this study has none. Leave out --noise.");
  for (const auto& [index, feedback] : teaching) {
    const LearningTask& task = schedule.tasks[index];
    learners_.try_emplace(index, model, prototypes_of(task, feedback), key.with("parameters"),
                          models::LearnerSettings{settings.euclidean,
                                                  settings.gaussian,
                                                  settings.fixed,
                                                  noise,
                                                  feedback.memory(),
                                                  settings.strength,
                                                  {sorted[index].begin(), sorted[index].end()}});
  }
}

std::vector<std::pair<std::string, double>> SimulatedParticipant::parameters() const {
  std::vector<std::pair<std::string, double>> all;
  for (const auto& [task, learner] : learners_) {
    for (const auto& [name, value] : learner.parameters())
      all.emplace_back(schedule_.tasks[task].prefix() + name, value);
  }
  return all;
}

std::vector<double> SimulatedParticipant::category_probabilities(const models::Stimulus& item) {
  const auto lone = lone_in(task_of(schedule_, trial()));
  if (!lone) return learner_in(trial()).category_probabilities(perceived(trial(), item));
  const double member = old_probability(item);
  return lone == 0U ? std::vector{member, 1 - member} : std::vector{1 - member, member};
}

models::SimulatedLearner& SimulatedParticipant::learner_in(const TrialStep& step) {
  return learners_.at(schedule_.phases[step.phase].learning_task);
}

models::Stimulus SimulatedParticipant::perceived(const TrialStep& step, const models::Stimulus& item) const {
  return item.empty() ? made_up_.at(step.stimuli.front().name) : item;
}

Seconds SimulatedParticipant::show(const screen::Screen& screen) {
  if (!screen.empty() && std::holds_alternative<screen::Question>(screen.front())) {
    fill_in(std::get<screen::Question>(screen.front()));
    return now_;
  }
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
  const Asked asked = asked_in(schedule_, step);
  if (const auto lesson = lesson_of(schedule_, step)) learner_in(step).study(perceived(step, asked.item()), *lesson);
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

// At random, since no model says anything about questions.
void SimulatedParticipant::fill_in(const screen::Question& shown) {
  const auto& question = std::get<QuestionStep>(schedule_.steps[state_.next_step]);
  if (shown.refused)
    throw InputError(fmt::format(R"(No answer to "{}" can be made up. Widen its range.)", question.name));
  if (shown.chosen > 0 || !shown.typed.empty()) return plan_key("return", now_ + quickest_answer);
  planned_time_ = now_ + reading_time;
  if (question.is_typed()) {
    planned_ = TypedText{made_up_text(question, form_random_)};
  } else if (const std::optional<Scale>& scale = question.scale) {
    planned_ = answer_on_scale(scale->keys, form_random_.below(scale->points), planned_time_);
  } else {
    planned_ = KeyPress{question.choices[form_random_.below(question.choices.size())].key, planned_time_};
  }
}

void SimulatedParticipant::rate(const screen::RatingScale& scale) {
  const std::optional<double> confidence = std::exchange(confidence_, std::nullopt);
  const double share = confidence ? *confidence : intent().share;
  const auto point = static_cast<std::size_t>(std::lround(share * (scale.points - 1)));
  planned_time_ = confidence ? now_ + quickest_answer : time_of_answer();
  planned_ = answer_on_scale(scale.keys, point, planned_time_);
}

}  // namespace kindred
