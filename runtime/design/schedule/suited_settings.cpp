#include "runtime/design/schedule/suited_settings.hpp"

#include "runtime/data/lone_category.hpp"

namespace kindred {
namespace {

// Fewer trials than this seldom tell one bound from another.
constexpr std::size_t shortest_fitted_block = 40;

bool suits_bounds(const Study& study, const Schedule& schedule) {
  const auto is_plane = [&](const LearningTask& task) {
    return study.stimulus_sets[task.stimulus_set]->feature_type == FeatureType::continuous &&
           task.feature_names.size() == 2 && task.categories.size() == 2 &&
           !lone_category(task.categories, task.prototypes);
  };
  // Recognition and probability judgments call for similarity.
  const auto sorts = [](const Phase& phase) {
    return phase.role == Role::training ||
           (phase.role == Role::categorization && phase.task.is_answered_by(Controls::Reply::choice));
  };
  return std::ranges::all_of(schedule.tasks, is_plane) && std::ranges::all_of(schedule.phases, sorts);
}

bool has_long_blocks(const Schedule& schedule) {
  std::map<std::pair<std::size_t, int>, std::size_t> lengths;
  for (const TrialStep* const trial : possible_trials(schedule)) {
    const Phase& phase = schedule.phases[trial->phase];
    if (phase.role == Role::training && !phase.practice && phase.task.is_answered_by(Controls::Reply::choice))
      ++lengths[{trial->phase, trial->block}];
  }
  return !lengths.empty() &&
         std::ranges::all_of(lengths, [](const auto& block) { return block.second >= shortest_fitted_block; });
}

}  // namespace

SettingTexts suited_settings(const Study& study) {
  // These say that the study was written for the models of similarity.
  for (const char* name : {"models", "fix", "metric", "decay", "prototypes", "max-c", "exemplar-strength"}) {
    if (study.analysis.contains(name)) return {};
  }
  SettingTexts suited{{"models", "one-bound,linear-bound,conjunction"}, {"segments", "blocks"}};
  for (const Cell& cell : study.cells) {
    const Schedule schedule = draw_schedule(study, cell, 0);
    if (!suits_bounds(study, schedule)) return {};
    if (!has_long_blocks(schedule)) suited.erase("segments");
  }
  return suited;
}

}  // namespace kindred
