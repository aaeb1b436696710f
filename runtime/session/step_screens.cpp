#include "runtime/session/step_screens.hpp"

namespace kindred {

screen::Page page_of(const TextStep& step, const std::string& text) {
  screen::Page page{.text = text};
  for (const PagePicture& picture : step.pictures) {
    if (const auto* item = std::get_if<ShownStimulus>(&picture.content)) {
      page.pictures.push_back({screen::Picture{item->displayed}, picture.caption});
    } else {
      page.pictures.push_back({std::get<std::string>(picture.content), picture.caption});
    }
  }
  return page;
}

screen::Part prompt_of(const Schedule& schedule, const TrialStep& step) {
  const Phase& phase = schedule.phases[step.phase];
  if (phase.observation) return screen::Feedback{screen::Verdict::label, observation_text(schedule, step)};
  screen::Prompt prompt{.question = phase.prompt};
  for (const Choice& choice : phase.choices) prompt.options.push_back({choice.key, choice.label});
  return prompt;
}

screen::Feedback feedback_of(const Phase& phase, const TrialStep& step, const std::string& response) {
  using screen::Verdict;
  const Verdict answered = response == correct_response(phase, step) ? Verdict::correct : Verdict::wrong;
  return {response.empty() ? Verdict::missed : answered, feedback_text(phase, step, response)};
}

void add_trial_parts(std::vector<screen::Part>& parts, const Schedule& schedule, std::size_t step) {
  const auto* const trial = step < schedule.steps.size() ? std::get_if<TrialStep>(&schedule.steps[step]) : nullptr;
  if (trial == nullptr) return;
  const Phase& phase = schedule.phases[trial->phase];
  parts.emplace_back(screen::Picture{trial->stimuli.front().displayed});
  parts.push_back(prompt_of(schedule, *trial));
  parts.emplace_back(screen::Fixation{});
  if (!phase.feedback) return;
  parts.emplace_back(feedback_of(phase, *trial, ""));
  for (const Choice& choice : phase.choices) parts.emplace_back(feedback_of(phase, *trial, choice.response));
}

}  // namespace kindred
