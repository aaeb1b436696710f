#include "runtime/session/item_chooser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/core/feedback.hpp"

namespace kindred {

void apply_choice(Schedule& schedule, const ChoiceRecord& choice) {
  auto& trial = std::get<TrialStep>(schedule.steps.at(choice.step));
  const TrialStep& item = schedule.phases[trial.phase].adaptive.value().pool.at(choice.item);
  trial.stimuli = item.stimuli;
  trial.category = item.category;
  trial.old = item.old;
  trial.details = item.details;
  trial.awaits_choice = false;
  for (const auto& [strategy, probability] : choice.probabilities)
    trial.details.emplace_back(std::string(probability_prefix) + strategy, fmt::to_string(probability));
}

std::shared_ptr<const models::StrategyTable> StrategyTables::of(models::Design design) {
  constexpr std::size_t most_kept = 4;
  constexpr std::size_t draws_for_each_simulation = 100;
  apply_to(design, settings_);
  const std::lock_guard lock(mutex_);
  for (const auto& [earlier, table] : kept_) {
    if (earlier.prototypes == design.prototypes && earlier.memories == design.memories &&
        std::ranges::equal(earlier.probes, design.probes, {}, &models::Probe::features, &models::Probe::features))
      return table;
  }
  if (kept_.size() == most_kept) kept_.erase(kept_.begin());
  auto table = std::make_shared<const models::StrategyTable>(
      models_for(design.task, settings_), models::FitRequest{{design}, {}, settings_.fixed, settings_.max_c},
      draws_for_each_simulation * settings_.simulations);
  return kept_.emplace_back(std::move(design), std::move(table)).second;
}

// With what the person has been taught, which a criterion may have cut short.
models::Design ItemChooser::design_of(std::size_t phase) const {
  const std::size_t task_index = schedule_.phases[phase].learning_task;
  const LearningTask& task = schedule_.tasks[task_index];
  models::Feedback taught(task.categories.size());
  const auto teach = [&](const TrialStep& trial) {
    const Phase& own = schedule_.phases[trial.phase];
    const Asked asked = asked_in(schedule_, trial);
    if (own.learning_task == task_index && own.role == Role::training && !own.practice)
      taught.add(asked.item(), asked.place_of(trial.category), 1);
  };
  for (const TrialRecord& record : state_.trials) teach(trial_at(record.step));
  // A pilot may have skipped the training.
  if (!taught.covers_every_category()) {
    for (const TrialStep* const trial : possible_trials(schedule_)) teach(*trial);
  }
  models::Design design{.prototypes = task.prototypes, .memories = {taught.memory(tables_.settings().strength)}};
  std::vector<models::Stimulus> items;
  for (const TrialStep& item : schedule_.phases[phase].adaptive.value().pool) {
    items.push_back(item.stimuli.front().features);
    design.probes.push_back({items.back()});
  }
  if (design.prototypes.empty()) design.prototypes = models::derive_prototypes(design.memories.front(), items);
  // The settings give theirs in the sorted order of the names.
  if (const auto& given = tables_.settings().prototypes; !given.empty()) {
    for (std::size_t i = 0; i < given.size(); ++i) {
      const auto earlier = [&](const std::string& name) { return name < task.categories[i]; };
      design.prototypes[i] = given[std::ranges::count_if(task.categories, earlier)];
    }
  }
  return design;
}

void ItemChooser::get_ready() {
  std::size_t step = state_.next_step;
  while (step_as<TextStep>(schedule_, step) != nullptr) ++step;
  const auto* const trial = step_as<TrialStep>(schedule_, step);
  if (trial == nullptr || !schedule_.phases[trial->phase].adaptive || coming_.contains(trial->phase)) return;
  coming_[trial->phase] = std::async(
      std::launch::async, [&tables = tables_, design = design_of(trial->phase)] { return tables.of(design); });
}

std::size_t ItemChooser::place_in_pool(const TrialStep& trial) const {
  const std::vector<TrialStep>& pool = schedule_.phases[trial.phase].adaptive.value().pool;
  return std::ranges::find(pool, trial.stimuli, &TrialStep::stimuli) - pool.begin();
}

void ItemChooser::note(models::AdaptiveTest& test, const TrialStep& trial, const std::string& response) const {
  test.note(place_in_pool(trial), is_adaptive(trial.details),
            response.empty() ? std::nullopt : std::optional(asked_in(schedule_, trial).place_of(response)));
}

models::AdaptiveTest& ItemChooser::test_so_far(std::size_t phase) {
  if (!running_ || running_->phase != phase) {
    get_ready();
    std::vector<std::size_t> fixed;
    for (const TrialStep* const trial : possible_trials(schedule_)) {
      if (trial->phase == phase && !is_adaptive(trial->details)) fixed.push_back(place_in_pool(*trial));
    }
    running_.emplace(Running{
        phase, models::AdaptiveTest(coming_.at(phase).get(), fixed, schedule_.phases[phase].adaptive.value().rules,
                                    models::StreamKey(schedule_.seed).with("adaptive").with(phase))});
  }
  for (std::size_t& noted = running_->trials_noted; noted < state_.trials.size(); ++noted) {
    const TrialRecord& record = state_.trials[noted];
    if (trial_at(record.step).phase == phase) note(running_->test, trial_at(record.step), record.response);
  }
  return running_->test;
}

std::optional<ChoiceRecord> ItemChooser::decide(const models::AdaptiveTest& test, std::size_t step) const {
  if (test.is_sure_enough()) return std::nullopt;
  const auto* const following = step_as<TrialStep>(schedule_, step + 1);
  const bool fixed = following != nullptr && following->phase == trial_at(step).phase && !following->awaits_choice;
  ChoiceRecord choice{step, test.choose(fixed ? std::optional(place_in_pool(*following)) : std::nullopt)};
  for (const double probability : test.probabilities())
    choice.probabilities.emplace_back(test.strategies()[choice.probabilities.size()],
                                      std::round(probability * 1e4) / 1e4);
  return choice;
}

std::vector<const TrialStep*> ItemChooser::look_ahead() {
  const std::size_t step = state_.next_step + 1;
  const TrialStep& now = trial_at(state_.next_step);
  const auto* const next = step_as<TrialStep>(schedule_, step);
  prepared_.clear();
  if (next == nullptr || !next->awaits_choice || next->phase != now.phase) return {};
  std::vector<std::string> responses = task_of(schedule_, now).categories;
  responses.emplace_back();  // a miss
  std::vector<const TrialStep*> items;
  for (const std::string& response : responses) {
    models::AdaptiveTest test = test_so_far(now.phase);
    note(test, now, response);
    if (const std::optional<ChoiceRecord>& choice = prepared_[{step, response}] = decide(test, step))
      items.push_back(&schedule_.phases[now.phase].adaptive.value().pool[choice->item]);
  }
  return items;
}

std::optional<ChoiceRecord> ItemChooser::choose() {
  const std::size_t step = state_.next_step;
  const auto prepared = state_.trials.empty() ? prepared_.end() : prepared_.find({step, state_.trials.back().response});
  std::optional<ChoiceRecord> choice =
      prepared != prepared_.end() ? prepared->second : decide(test_so_far(trial_at(step).phase), step);
  if (choice) apply_choice(schedule_, *choice);
  return choice;
}

}  // namespace kindred
