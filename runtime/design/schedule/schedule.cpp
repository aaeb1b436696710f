#include "runtime/design/schedule/schedule.hpp"

#include <algorithm>

#include "runtime/common/blanks.hpp"

namespace kindred {

std::string correct_response(const Phase& phase, const TrialStep& trial) {
  if (phase.role == Role::recognition) return std::string(trial.old ? old_response : new_response);
  return phase.scale && phase.choices.empty() ? "" : trial.category;
}

std::string feedback_text(const Phase& phase, const TrialStep& trial, const std::string& response) {
  const std::string right = correct_response(phase, trial);
  const auto choice = std::ranges::find(phase.choices, right, &Choice::response);
  const Feedback& texts = phase.feedback.value();
  const std::string& text = response.empty() ? texts.missed : response == right ? texts.correct : texts.wrong;
  return filled_in(text, "category", choice == phase.choices.end() ? right : choice->label);
}

std::string observation_text(const Schedule& schedule, const TrialStep& trial) {
  const auto category = std::ranges::find(schedule.categories, trial.category) - schedule.categories.begin();
  return filled_in(schedule.phases.at(trial.phase).observation.value(), "category",
                   schedule.category_labels.at(category));
}

}  // namespace kindred
