// From a study to one participant's schedule.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "models/core/errors.hpp"
#include "runtime/common/blanks.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/schedule/counterbalancing.hpp"
#include "runtime/design/schedule/study.hpp"
#include "runtime/design/structure/ordering.hpp"
#include "runtime/design/structure/pairs.hpp"

namespace kindred {
namespace {

constexpr std::size_t max_phase_trials = 10000;

ItemLists draw_block_items(const PhasePlan& plan, const std::vector<Item>& items, models::RandomStream& random) {
  if (plan.phase.role == Role::training) return {plan.blocks, items};
  if (!plan.by_category) return share_among_blocks(items, plan.blocks, random);
  ItemLists blocks(plan.blocks);
  for (const Item& item : items) blocks[item.category.value()].push_back(item);
  if (std::ranges::any_of(blocks, [](const auto& block) { return block.empty(); })) {
    throw InputError(R"(A category has nothing to be rated here. Give it more items, or add "order": "mixed".)");
  }
  random.shuffle(blocks);
  return blocks;
}

// Every pass of the phase, in order: `repeats` of them to a block.
ItemLists draw_passes(const PhasePlan& plan, const std::vector<Item>& items, models::RandomStream& random) {
  const bool training = plan.phase.role == Role::training;
  const std::size_t trials = items.size() * plan.repeats * (training ? plan.blocks : 1);
  if (trials > max_phase_trials) {
    throw InputError(fmt::format(R"(This phase has {} trials, and the limit is {}. Lower "blocks" or "repeats".)",
                                 trials, max_phase_trials));
  }
  ItemLists passes;
  for (const auto& block : draw_block_items(plan, items, random)) {
    if (block.empty()) throw InputError(R"(There are too few items to fill every block. Lower "blocks".)");
    passes.insert(passes.end(), plan.repeats, block);
  }
  if (!order_passes(passes, plan.max_run.value_or(trials), random)) {
    throw InputError(fmt::format(
        R"(No order of these items has at most {} of a category in a row. Raise "max-run", or even out the categories.)",
        *plan.max_run));
  }
  return passes;
}

// Takes from each category in turn, so that how many each gives does not depend on `random`.
std::vector<Item> some_of(std::vector<Item> items, std::size_t limit, models::RandomStream& random) {
  random.shuffle(items);
  std::map<std::optional<std::size_t>, std::vector<Item>> groups;
  for (const Item& item : items) groups[item.category].push_back(item);
  std::vector<Item> taken;
  for (std::size_t round = 0; round < items.size(); ++round) {
    for (const auto& [category, members] : groups) {
      if (round < members.size() && taken.size() < limit) taken.push_back(members[round]);
    }
  }
  return taken;
}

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

void time_block(std::vector<TrialStep>& trials, const PhasePlan& plan, models::RandomStream& random) {
  for (const Jitter& jitter : plan.jitters) {
    const std::vector<double> times = draw_intervals(jitter, trials.size(), random);
    for (std::size_t i = 0; i < trials.size(); ++i) {
      Timing timing = timing_of(plan.phase, trials[i]);
      timing.*jitter.interval = times[i];
      trials[i].timing = timing;
    }
  }
  if (!plan.scanner) return;
  double onset = plan.scanner->lead_in;
  for (TrialStep& trial : trials) {
    trial.onset = onset;
    const Timing& timing = timing_of(plan.phase, trial);
    onset += std::max(timing.stimulus.value_or(0), timing.response_window.value_or(0)) + timing.feedback_delay +
             timing.feedback + timing.fixation;
  }
}

using BlockList = std::vector<std::vector<TrialStep>>;

class ScheduleDrawer {
 public:
  ScheduleDrawer(const Study& study, const Cell& cell, Schedule& schedule)
      : study_(study),
        schedule_(schedule),
        random_(models::StreamKey(schedule.seed).with("schedule")),
        pool_(draw_pool(cell.structure, random_)),
        mapping_(counterbalance(study, schedule)) {
    schedule.prototypes = pool_.prototypes;
    for (std::size_t phase = 0; phase < study.phases.size(); ++phase) {
      for (std::string* const text : schedule.phases[phase].task.texts()) *text = worded(*text, phase);
      try {
        pages_.push_back(draw_pages(phase));
        blocks_.push_back(draw_blocks(phase));
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}{}: {}", study.phases[phase].place,
                                     cell.condition.empty() ? "" : ", in condition " + cell.name(), error.what()));
      }
    }
  }

  // With the tests that come between its blocks.
  void add_phase(std::size_t phase) {
    std::vector<Step>& steps = schedule_.steps;
    const PhasePlan& plan = study_.phases[phase];
    steps.insert(steps.end(), pages_[phase].begin(), pages_[phase].end());
    std::vector<std::size_t> trial_steps;
    for (std::size_t block = 0; block < plan.blocks; ++block) {
      if (block > 0) add_interim_tests(phase, block);
      if (block > 0 && plan.rest_every == 0) add_break(phase, block, trial_steps.size());
      if (plan.scanner) steps.emplace_back(TextStep{TextStep::Kind::pulse, plan.scanner->text});
      for (const TrialStep& trial : blocks_[phase][block]) {
        const std::size_t done = trial_steps.size();
        if (plan.rest_every > 0 && done > 0 && done % plan.rest_every == 0) add_break(phase, block, done);
        trial_steps.push_back(steps.size());
        steps.emplace_back(trial);
      }
    }
    if (plan.criterion) add_criteria(*plan.criterion, trial_steps, blocks_[phase].front().size());
  }

 private:
  [[nodiscard]] std::string worded(std::string text, std::size_t phase) const {
    std::string keys;
    for (const Choice& choice : schedule_.phases[phase].task.controls().choices) {
      const std::string key = key_label(choice.key, study_.language.key_names);
      keys += fmt::format("{}{}: {}", keys.empty() ? "" : "\n", key, choice.label);
      text = filled_in(text, "key:" + choice.response, key);
    }
    for (std::size_t i = 0; i < study_.categories.size(); ++i) {
      text = filled_in(text, "label:" + study_.categories[i], schedule_.category_labels[i]);
    }
    return filled_in(text, "keys", keys);
  }

  [[nodiscard]] std::string with_way_on(const std::string& text) const {
    return trimmed(text + "\n\n" + study_.continue_text);
  }

  [[nodiscard]] ShownStimulus shown(const Item& item, bool rated = false) const {
    ShownStimulus stimulus{item.features, mapping_.displayed(item.features)};
    stimulus.name = rated ? study_.appearance.name_of(item) : item.name;
    return stimulus;
  }

  [[nodiscard]] PagePicture draw_picture(const PicturePlan& picture, std::size_t phase) const {
    const std::string caption = worded(picture.caption, phase);
    if (picture.kind == PicturePlan::Kind::file) return {picture.name, caption};
    if (picture.kind == PicturePlan::Kind::item) return {shown(picture.item), caption};
    if (pool_.prototypes.empty()) {
      throw InputError(R"(The instructions show a prototype, and there is none. Add "prototypes" to the structure.)");
    }
    const auto category = std::ranges::find(study_.categories, picture.name) - study_.categories.begin();
    return {ShownStimulus{pool_.prototypes[category], mapping_.displayed(pool_.prototypes[category])}, caption};
  }

  [[nodiscard]] std::vector<TextStep> draw_pages(std::size_t phase) const {
    std::vector<TextStep> pages;
    for (const PagePlan& plan : study_.phases[phase].instructions) {
      TextStep& page = pages.emplace_back(TextStep{.text = with_way_on(worded(plan.text, phase))});
      for (const PicturePlan& picture : plan.pictures) page.pictures.push_back(draw_picture(picture, phase));
    }
    return pages;
  }

  BlockList draw_blocks(std::size_t phase) {
    const PhasePlan& plan = study_.phases[phase];
    const std::vector<Item> singles = draw_items(plan.items, pool_, used_, random_);
    const bool rated = rates_items(plan.phase.role);
    if ((plan.phase.role == Role::training || rated) &&
        std::ranges::any_of(singles, [](const Item& item) { return !item.category; })) {
      throw InputError(
          fmt::format(R"(A transfer item has no category, so it cannot be {}. Remove "transfer" from "items".)",
                      rated ? "rated within one" : "trained on"));
    }
    const PairShare share{plan.pairs_per_item, schedule_.number_in_cell,
                          models::StreamKey(study_.assignment_seed).with(study_.name).with("pairs")};
    std::vector<Item> items =
        plan.phase.role == Role::similarity ? pair_up(singles, share, max_phase_trials, random_) : singles;
    if (items.empty()) throw InputError(R"(No category has two items to compare. Add to "items".)");
    if (plan.item_limit) items = some_of(std::move(items), *plan.item_limit, random_);
    const ItemLists passes = draw_passes(plan, items, random_);
    BlockList blocks(plan.blocks);
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
      const std::size_t block = pass / plan.repeats;
      for (const Item& item : passes[pass]) {
        TrialStep trial{.phase = phase,
                        .block = static_cast<int>(block + 1),
                        .stimuli = {shown(item, rated)},
                        .category = item.category ? study_.categories[*item.category] : "",
                        .old = item.old};
        if (item.partner) trial.stimuli.push_back(shown(singles[*item.partner], rated));
        // A pair changes sides each time that it comes round.
        if (pass % 2 == 1) std::ranges::reverse(trial.stimuli);
        blocks[block].push_back(std::move(trial));
      }
    }
    // A stream of its own, so that adding jitter to a study changes no order.
    models::RandomStream jitter(models::StreamKey(schedule_.seed).with("jitter").with(phase));
    for (auto& block : blocks) time_block(block, plan, jitter);
    return blocks;
  }

  void add_interim_tests(std::size_t training, std::size_t blocks_done) {
    if (study_.phases[training].after_block > 0) return;
    for (std::size_t test = training + 1; test < study_.phases.size() && study_.phases[test].after_block > 0; ++test) {
      if (study_.phases[test].after_block == blocks_done) add_phase(test);
    }
  }

  void add_break(std::size_t phase, std::size_t blocks_done, std::size_t trials_done) {
    const PhasePlan& plan = study_.phases[phase];
    if (plan.rest.empty()) return;
    std::size_t trials = 0;
    for (const auto& block : blocks_[phase]) trials += block.size();
    std::string text = worded(plan.rest, phase);
    for (const auto& [blank, count] :
         {std::pair{"block", blocks_done}, {"blocks", plan.blocks}, {"trial", trials_done}, {"trials", trials}}) {
      text = filled_in(text, blank, std::to_string(count));
    }
    schedule_.steps.emplace_back(TextStep{.kind = TextStep::Kind::rest,
                                          .text = with_way_on(text),
                                          .minimum = plan.rest_minimum,
                                          .waiting_text = plan.rest_minimum > 0 ? text : ""});
  }

  void add_criteria(const CriterionPlan& plan, const std::vector<std::size_t>& trial_steps, std::size_t block_size) {
    const std::size_t judged = plan.blocks * block_size;
    // 0.55 * 100 is a little over 55 in floating point.
    const auto correct = static_cast<std::size_t>(std::ceil(plan.accuracy * static_cast<double>(judged) - 1e-9));
    for (std::size_t done = judged; done < trial_steps.size(); done += block_size) {
      std::get<TrialStep>(schedule_.steps[trial_steps[done - 1]]).criterion =
          Criterion{trial_steps[done - judged], correct, schedule_.steps.size()};
    }
  }

  const Study& study_;
  Schedule& schedule_;
  models::RandomStream random_;
  ItemPool pool_;
  FeatureMapping mapping_;
  std::set<Code> used_;
  std::vector<std::vector<TextStep>> pages_;  // both by phase
  std::vector<BlockList> blocks_;
};

}  // namespace

Schedule draw_schedule(const Study& study, const Cell& cell, std::uint64_t seed, std::size_t number) {
  const bool scanned =
      std::ranges::any_of(study.phases, [](const PhasePlan& plan) { return plan.scanner.has_value(); });
  Schedule schedule{.study = study.name,
                    .condition = cell.condition,
                    .version = cell.version,
                    .seed = seed,
                    .categories = study.categories,
                    .continue_key = study.continue_key,
                    .thanks = study.thanks,
                    .number_in_cell = number,
                    .continue_button = study.continue_button,
                    .pulse_key = scanned ? study.pulse_key : "",
                    .language = study.language,
                    .equipment = study.equipment};
  ScheduleDrawer drawer(study, cell, schedule);
  for (std::size_t phase = 0; phase < study.phases.size(); ++phase) {
    if (study.phases[phase].after_block == 0) drawer.add_phase(phase);
  }
  number_items(schedule);
  return schedule;
}

}  // namespace kindred
