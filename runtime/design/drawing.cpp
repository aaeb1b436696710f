// From a study to one participant's cell and schedule.
#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/text.hpp"
#include "runtime/design/ordering.hpp"
#include "runtime/design/study.hpp"
#include "runtime/design/wording.hpp"

namespace kindred {
namespace {

constexpr std::size_t max_phase_trials = 10000;

// Every pass of the phase, in order: `repeats` of them to a block.
ItemLists draw_passes(const PhasePlan& plan, const std::vector<Item>& items, models::RandomStream& random) {
  const bool training = plan.phase.role == Role::training;
  const std::size_t trials = items.size() * plan.repeats * (training ? plan.blocks : 1);
  if (trials > max_phase_trials) {
    throw InputError(fmt::format(R"(This phase has {} trials, and the limit is {}. Lower "blocks" or "repeats".)",
                                 trials, max_phase_trials));
  }
  ItemLists passes;
  for (const auto& block : training ? ItemLists(plan.blocks, items) : share_among_blocks(items, plan.blocks, random)) {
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

void add_phase(Schedule& schedule, const Study& study, const PhasePlan& plan, const ItemLists& passes) {
  for (const std::string& page : plan.instructions) schedule.steps.emplace_back(TextStep{.text = page});
  for (std::size_t pass = 0; pass < passes.size(); ++pass) {
    const std::size_t blocks_done = pass / plan.repeats;
    if (blocks_done > 0 && pass % plan.repeats == 0 && !plan.rest.empty()) {
      const std::string text = filled_in(plan.rest, "block", std::to_string(blocks_done));
      schedule.steps.emplace_back(
          TextStep{TextStep::Kind::rest, filled_in(text, "blocks", std::to_string(plan.blocks))});
    }
    for (const Item& item : passes[pass]) {
      schedule.steps.emplace_back(TrialStep{.phase = schedule.phases.size(),
                                            .block = static_cast<int>(blocks_done + 1),
                                            .stimuli = {study.appearance.show(item.code)},
                                            .category = item.category ? study.categories[*item.category] : "",
                                            .old = item.old});
    }
  }
  schedule.phases.push_back(plan.phase);
}

}  // namespace

ShownStimulus Appearance::show(const Code& code) const {
  ShownStimulus shown;
  for (const char digit : code) shown.features.push_back(digit - '0');
  for (const Part& part : parts) shown.displayed.push_back(part.follows ? shown.features[*part.follows] : part.fixed);
  return shown;
}

std::string Cell::name() const { return version.empty() ? condition : fmt::format("{} ({})", condition, version); }

const Cell& choose_cell(const Study& study, std::uint64_t seed, std::size_t sequence, std::string_view condition) {
  std::vector<const Cell*> round;
  std::vector<std::string> names;
  for (const Cell& cell : study.cells) {
    if (condition.empty() || cell.condition == condition) round.insert(round.end(), cell.weight, &cell);
    if (names.empty() || names.back() != cell.condition) names.push_back(cell.condition);
  }
  if (round.empty()) {
    throw InputError(
        fmt::format("The study {} has no condition \"{}\". {}", study.name, condition,
                    names.front().empty() ? "It has none: leave out --condition." : suggestion(condition, names)));
  }
  models::RandomStream random(models::StreamKey(seed).with("cells").with(sequence / round.size()));
  random.shuffle(round);
  return *round[sequence % round.size()];
}

Place next_place(const Study& study, std::string_view prefix, std::span<const Place> held, std::string_view condition) {
  const std::uint64_t seed =
      models::StreamKey(study.assignment_seed).with(study.name).with(ascii_lower(prefix)).value();
  std::map<std::string, std::size_t> given;
  for (std::size_t sequence = 0;; ++sequence) {
    const std::string cell = choose_cell(study, seed, sequence, condition).name();
    Place place{cell, given[cell]++};
    if (std::ranges::find(held, place) == held.end()) return place;
  }
}

const Cell& cell_of(const Study& study, const Place& place) {
  return study.cells.at(std::ranges::find(study.cells, place.cell, &Cell::name) - study.cells.begin());
}

Schedule draw_schedule(const Study& study, const Cell& cell, std::uint64_t seed, std::size_t number) {
  models::RandomStream random(models::StreamKey(seed).with("schedule"));
  const ItemPool pool = draw_pool(cell.structure, random);
  Schedule schedule{.study = study.name,
                    .condition = cell.condition,
                    .version = cell.version,
                    .seed = seed,
                    .feature_names = study.appearance.feature_names,
                    .categories = study.categories,
                    .continue_key = study.continue_key,
                    .thanks = study.thanks,
                    .number_in_cell = number};
  for (const Code& prototype : pool.prototypes)
    schedule.prototypes.push_back(study.appearance.show(prototype).features);
  std::set<Code> used;
  for (const PhasePlan& plan : study.phases) {
    try {
      add_phase(schedule, study, plan, draw_passes(plan, draw_items(plan.items, pool, used, random), random));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}{}: {}", plan.place,
                                   cell.condition.empty() ? "" : ", in condition " + cell.name(), error.what()));
    }
  }
  return schedule;
}

}  // namespace kindred
