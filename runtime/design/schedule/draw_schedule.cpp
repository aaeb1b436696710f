// From a study to one participant's schedule.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "models/core/errors.hpp"
#include "runtime/common/blanks.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/schedule/counterbalancing.hpp"
#include "runtime/design/schedule/phase_items.hpp"
#include "runtime/design/schedule/study.hpp"

namespace kindred {
namespace {

// Listed times are dealt out evenly, so that a block whose trials are a multiple of them always lasts as long.
std::vector<double> draw_intervals(const Jitter& jitter, std::size_t trials, models::RandomStream& random) {
  std::vector<double> deck = jitter.values;
  random.shuffle(deck);
  std::vector<double> times(trials);
  for (std::size_t i = 0; i < trials; ++i) {
    times[i] = deck.empty() ? std::clamp(std::round(random.uniform(jitter.low, jitter.high) * 1000) / 1000, jitter.low,
                                         jitter.high)
                            : deck[i % deck.size()];
  }
  random.shuffle(times);
  return times;
}

void set_interval(TrialStep& trial, const PhasePlan& plan, double Timing::* interval, double seconds) {
  Timing timing = timing_of(plan.phase, trial);
  timing.*interval = seconds;
  trial.timing = timing;
}

void time_block(std::vector<TrialStep>& trials, const std::vector<DrawnTrial>& drawn, const PhasePlan& plan,
                models::RandomStream& random) {
  for (const Jitter& jitter : plan.jitters) {
    const std::vector<double> times = draw_intervals(jitter, trials.size(), random);
    for (std::size_t i = 0; i < trials.size(); ++i) set_interval(trials[i], plan, jitter.interval, times[i]);
  }
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const std::optional<std::size_t> row = drawn[i].empty() ? std::nullopt : drawn[i].front().row;
    if (!row) continue;
    for (const auto& [interval, seconds] : plan.items.trials[*row].intervals)
      set_interval(trials[i], plan, interval, seconds);
  }
  if (!plan.scanner) return;
  double onset = plan.scanner->lead_in;
  for (TrialStep& trial : trials) {
    trial.onset = onset;
    const Timing& timing = timing_of(plan.phase, trial);
    onset += timing.first_part(timing.response_window.value_or(0)) + timing.feedback_delay + timing.feedback +
             timing.fixation;
  }
}

// Their questions concern the schedule's latest task.
void add_task_interludes(const std::vector<Step>& steps, Schedule& schedule) {
  for (const Step& step : steps) {
    if (auto* const question = std::get_if<QuestionStep>(&schedule.steps.emplace_back(step)))
      question->task = schedule.tasks.size() - 1;
  }
}

using BlockList = std::vector<std::vector<TrialStep>>;

// Adds one task to a schedule. Its phases are counted from the task's first.
class TaskDrawer {
 public:
  TaskDrawer(const Study& study, const Cell& cell, GivenTask given, Schedule& schedule)
      : cell_(cell),
        task_(*given.plan),
        given_(std::move(given)),
        schedule_(schedule),
        first_phase_(schedule.phases.size()),
        items_(task_, stream("schedule"),
               {.participant = schedule.number_in_cell,
                .study = models::StreamKey(study.assignment_seed).with(study.name).with("pairs")}) {
    given_.task.prototypes = items_.pool().prototypes;
    for (std::size_t phase = 0; phase < task_.phases.size(); ++phase) {
      for (std::string* const text : given_.phases[phase].task.texts()) *text = worded(*text, phase);
      schedule.phases.emplace_back(given_.phases[phase]).learning_task = schedule.tasks.size();
      within(phase, [&] {
        pages_.push_back(draw_pages(phase));
        blocks_.push_back(draw_blocks(phase));
      });
    }
    for (std::size_t phase = 0; phase < task_.phases.size(); ++phase) {
      if (task_.phases[phase].adaptive) within(phase, [&] { draw_adaptive_pool(phase); });
    }
    schedule.tasks.push_back(given_.task);
  }

  void add_steps() {
    for (std::size_t phase = 0; phase < task_.phases.size(); ++phase) {
      add_interludes(phase);
      if (task_.phases[phase].after_block == 0) add_phase(phase);
    }
    add_interludes(task_.phases.size());
  }

 private:
  void add_interludes(std::size_t phases_done) {
    if (task_.interludes.contains(phases_done)) add_task_interludes(task_.interludes.at(phases_done), schedule_);
  }

  [[nodiscard]] models::StreamKey stream(std::string_view purpose) const {
    const models::StreamKey key = models::StreamKey(schedule_.seed).with(purpose);
    return task_.name.empty() ? key : key.with(task_.name);
  }

  // With the tests that come between its blocks.
  void add_phase(std::size_t phase) {
    std::vector<Step>& steps = schedule_.steps;
    const PhasePlan& plan = task_.phases[phase];
    steps.insert(steps.end(), pages_[phase].begin(), pages_[phase].end());
    std::vector<std::vector<std::size_t>> trial_steps(plan.blocks);
    std::optional<std::size_t> since_break;  // the first trial's step
    for (std::size_t block = 0, done = 0; block < plan.blocks; ++block) {
      if (block > 0 && plan.rest_every == 0) add_break(phase, block, done, since_break);
      if (plan.scanner) steps.emplace_back(TextStep{TextStep::Kind::pulse, plan.scanner->text});
      for (const TrialStep& trial : blocks_[phase][block]) {
        if (plan.rest_every > 0 && done > 0 && done % plan.rest_every == 0) add_break(phase, block, done, since_break);
        trial_steps[block].push_back(steps.size());
        if (!since_break) since_break = steps.size();
        add_trial(trial, plan.phase);
        ++done;
      }
      add_interim_tests(phase, block + 1);
    }
    if (plan.criterion) add_criteria(*plan.criterion, trial_steps);
  }

  void add_trial(TrialStep trial, const Phase& phase) {
    const ShownStimulus& shown = trial.stimuli.front();
    const ItemKey item = task_.appearance.key_of({.features = shown.features, .name = shown.name});
    if (phase.role == Role::training && !phase.practice) trained_.insert(item);
    if (!phase.practice && !rates_items(phase.role)) trial.old = trained_.contains(item);
    schedule_.steps.emplace_back(std::move(trial));
  }

  [[nodiscard]] std::string worded(std::string text, std::size_t phase) const {
    std::string keys;
    for (const Choice& choice : given_.phases[phase].task.controls().choices) {
      const std::string key = key_label(choice.key, cell_.language.key_names);
      keys += fmt::format("{}{}: {}", keys.empty() ? "" : "\n", key, choice.label);
      text = filled_in(text, "key:" + choice.response, key);
    }
    for (std::size_t i = 0; i < task_.categories.size(); ++i)
      text = filled_in(text, "label:" + task_.categories[i], given_.task.category_labels[i]);
    return filled_in(text, "keys", keys);
  }

  [[nodiscard]] ShownStimulus shown(const Item& item, bool rated = false) const {
    return {item.features, given_.mapping.displayed(item.features), rated ? task_.appearance.name_of(item) : item.name,
            task_.appearance.set_index};
  }

  [[nodiscard]] PagePicture draw_picture(const PicturePlan& picture, std::size_t phase) const {
    const std::string caption = worded(picture.caption, phase);
    if (picture.kind == PicturePlan::Kind::file) return {picture.name, caption};
    if (picture.kind == PicturePlan::Kind::item) return {shown(picture.item), caption};
    if (items_.pool().prototypes.empty()) {
      throw InputError(R"(The instructions show a prototype, and there is none. Add "prototypes" to the structure.)");
    }
    const auto category = std::ranges::find(task_.categories, picture.name) - task_.categories.begin();
    return {shown(items_.pool().prototype(category)), caption};
  }

  [[nodiscard]] std::vector<TextStep> draw_pages(std::size_t phase) const {
    std::vector<TextStep> pages;
    for (const PagePlan& plan : task_.phases[phase].instructions) {
      TextStep& page = pages.emplace_back(TextStep{.text = cell_.with_way_on(worded(plan.text, phase))});
      for (const PicturePlan& picture : plan.pictures) page.pictures.push_back(draw_picture(picture, phase));
    }
    return pages;
  }

  [[nodiscard]] TrialStep trial_of(const DrawnTrial& items, std::size_t phase) const {
    const PhasePlan& plan = task_.phases[phase];
    const Item first = items.empty() ? Item() : items.front();
    TrialStep trial{.phase = first_phase_ + phase,
                    .category = first.category ? task_.categories[*first.category] : "",
                    .old = first.old,
                    .details = first.details,
                    .awaits_choice = items.empty()};
    for (const Item& item : items) trial.stimuli.push_back(shown(item, rates_items(plan.phase.role)));
    if (plan.adaptive) trial.details.emplace_back(adaptive_column, items.empty() ? "1" : "0");
    return trial;
  }

  void draw_adaptive_pool(std::size_t phase) {
    const AdaptivePlan& plan = task_.phases[phase].adaptive.value();
    const auto can_be_shown = [&](const Item& item) {
      return task_.appearance.set->objection_to_item(shown(item).displayed, ample_size).empty();
    };
    AdaptiveChoice adaptive{plan.rules};
    for (const Item& item : items_.adaptive_pool(phase, can_be_shown))
      adaptive.pool.emplace_back(trial_of({item}, phase)).details.back().second = "1";
    std::size_t trials = 0;
    for (const auto& block : blocks_[phase]) trials += block.size();
    if (!plan.repeats_given) adaptive.rules.make_room(adaptive.pool.size(), trials);
    if (!adaptive.rules.can_supply(adaptive.pool.size(), trials)) {
      throw InputError(fmt::format(
          R"(With {} to choose among, {} trials would leave no choice. Raise "max-repeats", or give a larger "pool".)",
          counted(adaptive.pool.size(), "item"), trials));
    }
    for (auto& block : blocks_[phase]) {
      for (TrialStep& trial : block) {
        if (trial.awaits_choice) trial.stimuli = adaptive.pool.front().stimuli;
      }
    }
    schedule_.phases[first_phase_ + phase].adaptive = std::move(adaptive);
  }

  // Gives a failure the place of the phase.
  void within(std::size_t phase, const auto& work) const {
    try {
      work();
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}{}{}: {}", task_.phases[phase].place,
                                   cell_.condition.empty() ? "" : ", in condition " + cell_.name(),
                                   task_.name.empty() ? "" : ", in task " + task_.name, error.what()));
    }
  }

  BlockList draw_blocks(std::size_t phase) {
    const PhasePlan& plan = task_.phases[phase];
    // A stream of its own, so that adding jitter to a study changes no order.
    models::RandomStream jitter(stream("jitter").with(phase));
    BlockList blocks;
    for (const std::vector<DrawnTrial>& drawn : items_.next(plan)) {
      std::vector<TrialStep>& block = blocks.emplace_back();
      block.reserve(drawn.size());
      for (const DrawnTrial& items : drawn)
        block.emplace_back(trial_of(items, phase)).block = static_cast<int>(blocks.size());
      time_block(block, drawn, plan, jitter);
    }
    deal(phase, blocks);
    return blocks;
  }

  void deal(std::size_t phase, BlockList& blocks) const {
    std::vector<TrialStep*> trials;
    for (std::vector<TrialStep>& block : blocks)
      std::ranges::transform(block, std::back_inserter(trials), [](TrialStep& trial) { return &trial; });
    const Phase& own = given_.phases[phase];
    const LearningTask& task = given_.task;
    Dealer dealer{[&](const TrialStep& trial) {
                    return Asked{trial, own.role, task.categories, task.category_labels, task.prototypes};
                  },
                  [&](const models::Stimulus& features) { return shown({features}); },
                  models::RandomStream(stream("task").with(phase))};
    own.task.deal(trials, dealer);
  }

  void add_interim_tests(std::size_t training, std::size_t blocks_done) {
    if (task_.phases[training].after_block > 0) return;
    for (std::size_t test = training + 1; test < task_.phases.size() && task_.phases[test].after_block > 0; ++test) {
      if (task_.phases[test].after_block == blocks_done) add_phase(test);
    }
  }

  void add_break(std::size_t phase, std::size_t blocks_done, std::size_t trials_done,
                 std::optional<std::size_t>& since_break) {
    const PhasePlan& plan = task_.phases[phase];
    if (plan.rest.empty()) return;
    std::size_t trials = 0;
    for (const auto& block : blocks_[phase]) trials += block.size();
    std::string text = worded(plan.rest, phase);
    for (const auto& [blank, count] :
         {std::pair{"block", blocks_done}, {"blocks", plan.blocks}, {"trial", trials_done}, {"trials", trials}}) {
      text = filled_in(text, blank, std::to_string(count));
    }
    schedule_.steps.emplace_back(
        TextStep{.kind = TextStep::Kind::rest,
                 .text = cell_.with_way_on(text),
                 .minimum = plan.rest_minimum,
                 .waiting_text = plan.rest_minimum > 0 ? text : "",
                 .scored_from = text.find("{accuracy}") != std::string::npos ? since_break : std::nullopt});
    since_break.reset();
  }

  void add_criteria(const CriterionPlan& plan, const std::vector<std::vector<std::size_t>>& trial_steps) {
    for (std::size_t done = plan.blocks; done < trial_steps.size(); ++done) {
      const auto judged = std::span(trial_steps).subspan(done - plan.blocks, plan.blocks);
      double trials = 0;
      for (const auto& block : judged) trials += block.size();
      // 0.55 * 100 is a little over 55 in floating point.
      const auto correct = static_cast<std::size_t>(std::ceil(plan.accuracy * trials - 1e-9));
      std::get<TrialStep>(schedule_.steps[judged.back().back()]).criterion =
          Criterion{judged.front().front(), correct, schedule_.steps.size()};
    }
  }

  const Cell& cell_;
  const TaskPlan& task_;
  GivenTask given_;
  Schedule& schedule_;
  std::size_t first_phase_;
  PhaseItems items_;
  std::set<ItemKey> trained_;
  std::vector<std::vector<TextStep>> pages_;  // both by phase
  std::vector<BlockList> blocks_;
};

}  // namespace

Schedule draw_schedule(const Study& study, const Cell& cell, std::uint64_t seed, std::size_t number) {
  Schedule schedule{.study = study.name,
                    .condition = cell.condition,
                    .version = cell.version,
                    .levels = cell.levels,
                    .seed = seed,
                    .continue_key = cell.continue_key,
                    .thanks = cell.thanks,
                    .number_in_cell = number,
                    .continue_button = cell.continue_button,
                    .pulse_key = cell.pulse_key,
                    .language = cell.language,
                    .equipment = cell.equipment};
  schedule.steps = cell.before_tasks;
  for (GivenTask& given : counterbalanced(cell, number)) {
    if (!schedule.tasks.empty()) add_task_interludes(cell.between_tasks, schedule);
    TaskDrawer(study, cell, std::move(given), schedule).add_steps();
  }
  schedule.steps.insert(schedule.steps.end(), cell.after_tasks.begin(), cell.after_tasks.end());
  number_items(schedule);
  return schedule;
}

Schedule consent_schedule(const Study& study) {
  Schedule schedule = draw_schedule(study, study.cells.front(), 0);
  schedule.steps = study.consent.value().steps;
  schedule.thanks.clear();
  return schedule;
}

bool has_visits(const Study& study) {
  const auto ends_visit = [](const std::vector<Step>& steps) {
    return std::ranges::any_of(steps, [](const Step& step) { return std::holds_alternative<VisitStep>(step); });
  };
  const auto within_task = [&](const TaskPlan& task) {
    return std::ranges::any_of(task.interludes, [&](const auto& interlude) { return ends_visit(interlude.second); });
  };
  return std::ranges::any_of(study.cells, [&](const Cell& cell) {
    return ends_visit(cell.before_tasks) || (cell.tasks.size() > 1 && ends_visit(cell.between_tasks)) ||
           ends_visit(cell.after_tasks) || std::ranges::any_of(cell.tasks, within_task);
  });
}

}  // namespace kindred
