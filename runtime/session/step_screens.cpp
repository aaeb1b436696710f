#include "runtime/session/step_screens.hpp"

#include <algorithm>

#include "runtime/common/blanks.hpp"

namespace kindred {

screen::Page page_of(const TextStep& step, const std::string& text) {
  screen::Page page{.text = text};
  for (const PagePicture& picture : step.pictures) {
    if (const auto* item = std::get_if<ShownStimulus>(&picture.content)) {
      page.pictures.push_back({screen::Picture{item->displayed, item->name}, picture.caption});
    } else {
      page.pictures.push_back({std::get<std::string>(picture.content), picture.caption});
    }
  }
  return page;
}

screen::Screen pictures_of(const TrialStep& step) {
  const ShownStimulus& first = step.stimuli.front();
  if (step.stimuli.size() == 1) return {screen::Picture{first.displayed, first.name}};
  const ShownStimulus& second = step.stimuli.back();
  return {screen::Picture{first.displayed, first.name, screen::Side::left},
          screen::Picture{second.displayed, second.name, screen::Side::right}};
}

screen::RatingScale scale_of(const Schedule& schedule, const TrialStep& step) {
  const Phase& phase = schedule.phases[step.phase];
  const Scale& scale = phase.scale.value();
  // A probability judgment is always about one category, and must not give away the item's own.
  const std::string& category = phase.rated_category.empty() ? step.category : phase.rated_category;
  const std::size_t index = std::ranges::find(schedule.categories, category) - schedule.categories.begin();
  const std::string& label = index < schedule.category_labels.size() ? schedule.category_labels[index] : category;
  return {filled_in(scale.question, "category", label), scale.points, scale.anchors, scale.keys, scale.hint};
}

screen::Part prompt_of(const Schedule& schedule, const TrialStep& step) {
  const Phase& phase = schedule.phases[step.phase];
  if (phase.observation) return screen::Feedback{screen::Verdict::label, observation_text(schedule, step)};
  if (phase.scale && phase.choices.empty()) return scale_of(schedule, step);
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
  std::ranges::move(pictures_of(*trial), std::back_inserter(parts));
  parts.push_back(prompt_of(schedule, *trial));
  if (phase.scale && !phase.choices.empty()) parts.emplace_back(scale_of(schedule, *trial));
  parts.emplace_back(screen::Fixation{});
  if (!phase.feedback) return;
  parts.emplace_back(feedback_of(phase, *trial, ""));
  for (const Choice& choice : phase.choices) parts.emplace_back(feedback_of(phase, *trial, choice.response));
}

}  // namespace kindred
