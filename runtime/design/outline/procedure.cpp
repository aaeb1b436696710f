#include "runtime/design/outline/procedure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/common/text.hpp"

namespace kindred {
namespace {

double trial_seconds(const Phase& phase, const TrialStep& trial) {
  const Timing& timing = timing_of(phase, trial);
  const double first = phase.task.is_answered_by(Controls::Reply::scale) ? seconds_to_rate : seconds_to_answer;
  const double confidence = phase.task.controls().second_scale() != nullptr ? seconds_to_rate : 0;
  const double typical = trial.onset ? timing.response_window.value_or(0) : timing.prompt_delay + first;
  const double answered = std::min(typical, timing.response_window.value_or(typical));
  return timing.first_part(answered) + confidence + timing.feedback_delay + timing.feedback + timing.fixation;
}

std::string_view what_was_asked(const Phase& phase) {
  if (phase.task.as<tasks::Observe>() != nullptr) return ", in which each item was shown with its category's label";
  if (phase.task.as<tasks::Infer>() != nullptr) return ", in which a hidden feature was chosen, given the category";
  return phase.task.as<tasks::Judge>() != nullptr ? ", in which a category's probability was judged" : "";
}

std::string phase_sentence(const Phase& phase, const PhaseOutline& outline) {
  const bool is_named = phase.name != name_of(phase.role);
  std::string_view feedback = phase.feedback ? ", with feedback" : ", without feedback";
  if (phase.task.is_answered_by(Controls::Reply::none)) feedback = "";
  return fmt::format("The {}{} phase{} had {}{}{}{}{}. Each trial ran: {}{}.", phase.practice ? "practice " : "",
                     name_of(phase.role), is_named ? " “" + phase.name + "”" : "", outline.to_criterion ? "up to " : "",
                     counted(outline.blocks, "block"), outline.in_scanner ? " timed from the scanner's pulse" : "",
                     feedback, what_was_asked(phase), describe_trial(phase),
                     outline.jittered ? " (means of jittered times)" : "");
}

}  // namespace

double expected_seconds(const Schedule& schedule) {
  double seconds = 0;
  for (const Step& step : schedule.steps) {
    const auto* trial = std::get_if<TrialStep>(&step);
    const auto* page = std::get_if<TextStep>(&step);
    seconds += trial != nullptr ? trial_seconds(schedule.phases[trial->phase], *trial)
                                : std::max(seconds_to_read, page != nullptr ? page->minimum : 0);
  }
  return seconds;
}

std::string describe_trial(const Phase& phase) {
  const Timing& timing = phase.timing;
  std::vector<std::string> parts{timing.stimulus ? fmt::format("stimulus for {} s", *timing.stimulus) : "stimulus"};
  constexpr std::array prompts{"choices", "scale", "label"};  // by Controls::Reply
  const Controls controls = phase.task.controls();
  if (timing.prompt_delay > 0)
    parts.push_back(
        fmt::format("{} after {} s", prompts.at(static_cast<std::size_t>(controls.reply)), timing.prompt_delay));
  if (controls.reply == Controls::Reply::none) {
    parts.emplace_back("only watched");
  } else {
    parts.push_back(timing.response_window ? fmt::format("answer within {} s", *timing.response_window)
                                           : "self-paced answer");
  }
  if (controls.second_scale() != nullptr) parts.emplace_back("confidence");
  if (timing.mask > 0)
    parts.insert(timing.stimulus ? parts.begin() + 1 : parts.end(), fmt::format("mask for {} s", timing.mask));
  if (timing.feedback_delay > 0) parts.push_back(fmt::format("wait {} s", timing.feedback_delay));
  if (timing.feedback > 0) parts.push_back(fmt::format("feedback for {} s", timing.feedback));
  if (timing.fixation > 0) parts.push_back(fmt::format("fixation for {} s", timing.fixation));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<PhaseOutline> outline_of(const Schedule& schedule) {
  std::vector<PhaseOutline> outlines(schedule.phases.size());
  for (const Step& step : schedule.steps) {
    const auto* const trial = std::get_if<TrialStep>(&step);
    if (trial == nullptr) continue;
    PhaseOutline& outline = outlines[trial->phase];
    ++outline.trials;
    outline.blocks = std::max(outline.blocks, trial->block);
    outline.seconds += trial_seconds(schedule.phases[trial->phase], *trial);
    outline.jittered = outline.jittered || trial->timing;
    outline.in_scanner = outline.in_scanner || trial->onset;
    outline.to_criterion = outline.to_criterion || trial->criterion;
  }
  return outlines;
}

std::string procedure_of(const Schedule& schedule, std::size_t task) {
  const std::vector<PhaseOutline> outlines = outline_of(schedule);
  std::vector<std::string> sentences;
  for (std::size_t i = 0; i < outlines.size(); ++i) {
    if (schedule.phases[i].learning_task == task) sentences.push_back(phase_sentence(schedule.phases[i], outlines[i]));
  }
  std::vector<std::string_view> balanced;
  for (const auto& [name, words] : {std::pair("keys", "the response keys"),
                                    {"labels", "the categories' labels"},
                                    {"features", "which part of the picture showed which feature"},
                                    {"values", "which look stood for which value"}}) {
    if (schedule.tasks[task].counterbalancing.contains(name)) balanced.emplace_back(words);
  }
  if (!balanced.empty())
    sentences.push_back(fmt::format("Counterbalanced across participants were: {}.", fmt::join(balanced, "; ")));
  return fmt::to_string(fmt::join(sentences, " "));
}

}  // namespace kindred
