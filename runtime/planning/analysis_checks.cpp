#include "runtime/planning/analysis_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/planning/designs.hpp"

namespace kindred {
namespace {

void check_task_analysis(Participant participant, const AnalysisSettings& settings) {
  // Neither ratings nor items without features are fitted by a model of learning.
  if (participant.trials.empty() || participant.feature_names.empty()) return;
  settle_prototypes(participant, settings);
  ask_for_choices(participant);  // what cannot fit choices cannot fit judgments
  for (const TestTaken& test : tests_taken(participant, settings)) {
    if (test.obstacle.empty() && test.untaught == 0) continue;
    throw InputError(fmt::format(
        "Some of {} comes before training has shown every category, so no model could be fitted to it. Train every "
        "category first, or mark the test as practice.",
        test.title()));
  }
  unanswered_tests(std::move(participant), settings);
}

}  // namespace

void check_adaptive_tests(const Study& study) {
  const AnalysisSettings settings = parse_settings(study.analysis);
  for (const Cell& cell : study.cells) {
    for (const TaskPlan& task : cell.tasks) {
      const auto plan =
          std::ranges::find_if(task.phases, [](const PhasePlan& one) { return one.adaptive.has_value(); });
      if (plan == task.phases.end()) continue;
      if (models_for(models::Task::categorization, settings).size() < 2 || settings.simulations == 0) {
        throw InputError(
            plan->place +
            R"(: An adaptive test works towards a verdict. Under "analysis", name two models besides any that learn, and leave "simulations" above 0.)");
      }
      Cell alone = cell;
      alone.tasks = {task};
      const std::optional<PlannedDesign> design =
          design_of(draw_schedule(study, alone, 0), Role::categorization, settings);
      const std::string reason = design ? why_no_label(design->test, settings) : "Train every category before it.";
      if (!reason.empty()) throw InputError(fmt::format("{}: This test cannot be adaptive. {}", plan->place, reason));
    }
  }
}

void check_analysis(const Study& study) {
  check_adaptive_tests(study);
  const AnalysisSettings settings = parse_settings(study.analysis);
  for (const Cell& cell : study.cells) {
    const Schedule schedule = draw_schedule(study, cell, 0);
    for (std::size_t task = 0; task < schedule.tasks.size(); ++task) {
      try {
        check_task_analysis(participant_given(schedule, task), settings);
      } catch (const InputError& error) {
        const std::string which = cell.name_with({schedule.tasks[task].name});
        throw InputError(fmt::format("The config's analysis could not run on its tests{}{}. {}",
                                     which.empty() ? "" : " in ", which, error.what()));
      }
    }
  }
}

}  // namespace kindred
