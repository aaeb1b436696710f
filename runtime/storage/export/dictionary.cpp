#include "runtime/storage/export/dictionary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/common/text.hpp"
#include "runtime/data/forms_and_visits.hpp"
#include "runtime/data/item_table.hpp"
#include "runtime/data/role.hpp"
#include "runtime/data/roster.hpp"
#include "runtime/storage/export/tidy_tables.hpp"

namespace kindred {
namespace {

using Entry = std::pair<std::string_view, std::string_view>;

constexpr auto meanings = std::to_array<Entry>({
    {"participant", "The participant's ID. Read it as text: 007 is not 7."},
    {"study", "The study's name."},
    {"condition", "The between-participant condition."},
    {"task", "The task's name. A person has their own rows for each task, and tasks are analysed apart."},
    {"condition_position", "The condition's place in the config, from 1. Reports keep that order."},
    {"task_position", "When this task came for this person: 1 for their first."},
    {"origin", "simulated for a model, pilot for a trial run, otherwise real."},
    {"finished", "1 if the session reached its end, otherwise 0."},
    {"excluded",
     "The experimenter's reason for excluding this person, if any. The analysis settings may exclude others."},
    {"notes", "The experimenter's notes on the session."},
    {"trials", "How many rows of trials the participant has."},
    {"phase", "training, recognition, categorization, typicality or similarity."},
    {"segment", "Tells repeated tests apart. Tests with different segments are fitted separately."},
    {"block", "The block's number."},
    {"trial", "The trial's number. Rows are in order of presentation."},
    {"stimulus",
     "The binary features as one code. Read it as text, or use f1, f2, ...: spreadsheets drop leading zeros."},
    {"kind", "prototype (without features where the design gives none), old for a training item, or new."},
    {"category", "The item's category. Empty where it has none."},
    {"response",
     "A category's name, or old or new in recognition. Empty for a missed trial, or one answered on a scale."},
    {"probability", "The judged probability, from 0 to 1, that the item is in the category under probability_of."},
    {"probability_of", "In a probability judgment, the first category by name, whichever end of the scale it was at."},
    {"confidence_share", "The confidence in the response: 0 at the low end of its scale, and 1 at the high end."},
    {"item", "The item's name; of a rated pair, the one on the left."},
    {"item_2", "The name of the item on the right, in a similarity trial."},
    {"rating", "The typicality or similarity, in the scale's own numbers. Empty for a missed trial."},
    {"asked_about", "What the trial asked for, where that is not a category: f3 is the third feature."},
    {"answer", "The answer to that, such as the feature's value. Empty for a missed trial."},
    {"answer_correct", "1 if that answer is true of the item, otherwise 0."},
    {"answer_typical", "1 if that answer is true of the prototype of the item's category, otherwise 0."},
    {"scale_value", "The answer on the trial's scale, just as it was given."},
    {"scale_rt", "The seconds from when the scale appeared until that answer."},
    {"level", "The item's level of distortion from its prototype: 0 for that itself, or random for an unrelated item."},
    {"count", "How many responses the row stands for."},
    {"rt", "The response time in seconds, from the stimulus's onset. Empty for a missed trial."},
    {"old", "1 for a training trial, or a test item that had been trained before its test; otherwise 0."},
    {"typicality", "How many binary features the item shares with its category's prototype. Empty without one."},
    {"correct", "1 or 0. Empty for a missed trial, and for the categorization of an item that has no category."},
    {"usual_category",
     "The item's own category. Feedback was probabilistic, and category has this trial's right answer."},
    {"best_answer", "1 if the response was the item's commonest feedback in training, otherwise 0. Empty on a tie."},
    {"coherence", "The training items' mean share of features in common with their prototype."},
    {"set_size", "How many different training items were shown, per category."},
    {"adaptive", "In an adaptive test, 1 if the item was chosen from the answers before it, and 0 if it was fixed."},
    {"phase_name", "The phase's name in the config."},
    {"key", "The key that gave the response."},
    {"rt_from_prompt", "The response time in seconds, from when the prompt appeared instead of the stimulus."},
    {"onset", "When the stimulus appeared, in seconds on the session's clock."},
    {"stimulus_duration", "How long the stimulus was on the screen, in seconds."},
    {"mask_onset", "When the mask replaced the stimulus, in seconds on the session's clock."},
    {"mask_duration", "How long the mask was on the screen, in seconds."},
    {"feedback_onset", "When the feedback appeared, in seconds on the session's clock."},
    {"sound_onset", "When the feedback's sound was handed to the system, which plays it later. Empty if none was."},
    {"points", "The points that the trial won or lost."},
    {"points_total", "The points of the session so far, with this trial's and without any from practice."},
    {"observed", "1 in observational training, where the item is shown with its label and no response is asked for."},
    {"device", "What gave the response: keyboard, mouse or gamepad (which includes button boxes)."},
    {"intended_onset", "When the stimulus was due, in seconds on the session's clock."},
    {"onset_from_pulse", "In a scanner's block, the seconds from the pulse that started it until the stimulus."},
    {"intended_duration", "How long the stimulus was meant to stay, in seconds. Empty where the answer decides that."},
    {"late_frames", "By how many frames the trial's screens came late, added up."},
    {"interrupted", "1 if a pause or a stop cut the trial short, or made it start again; otherwise 0."},
    {"showings", "How often the trial was started. Above 1, the item had been seen before an interruption."},
    {"gap_before",
     "What halted the session since the last row: experimenter, focus or disk for a pause, resume, or visit."},
    {"paused_for", "How long the pauses since the last row lasted, in seconds."},
    {"run", "1, and one more each time that the session was resumed. The session's clock starts again with each run."},
    {"resumed", "When the session was resumed, in UTC, on the first row after that."},
    {"early_keys", "How many keys were pressed before a response was allowed. They are not scored."},
    {"late_response", "A response that came after the response window had closed. It is not scored."},
    {"session", "The session's unique ID, which is also in its folder's name."},
    {"started", "When the session began."},
    {"condition_version", "Which version of the condition was drawn for this participant."},
    {"schedule_seed", "The seed that the schedule was drawn from. Read it as text: spreadsheets round it."},
    {"experiment_version", "The same for people whose config and stimuli were the same, apart from analysis settings."},
    {"id_prefix", "The ID prefix of the PC, which has its own sequence of conditions."},
    {"consented", "1 if the person agreed to take part, on Kindred's own screen. The journal has what they read."},
    {"visit", "In which of the person's visits the trial came, from 1."},
    {"awaited_visit", "The visit that this person is still waiting for, if they are between two."},
    {"true_noise", "Where trial-by-trial noise entered a simulated participant's model, or none."},
    {"true_model", "The model that gave a simulated participant's answers."},
});

// Empty for any other column.
std::string meaning_of_visit_or_answer(std::string_view column) {
  if (column.starts_with(answer_prefix) || column.starts_with(identifying_answer_prefix)) {
    return fmt::format("The answer to a question in a form{}. Empty if it was skipped or not reached.",
                       column.starts_with(answer_prefix) ? "" : ", which counts as identifying");
  }
  if (!column.starts_with("visit_")) return "";
  if (column.ends_with("_started")) return "When that visit began, in UTC.";
  if (column.ends_with("_hours")) return "The hours from the end of the visit before until that one began.";
  if (column.ends_with("_on_time")) return "1 if that visit began within the allowed interval, otherwise 0.";
  return column.ends_with("_id_prefix") ? "The ID prefix of the PC on which that visit began." : "";
}

std::string meaning_of_regressor(std::string_view column) {
  constexpr std::array<Entry, 7> quantities{{
      {"_p_response", "The probability of the answer that was given"},
      {"_p_correct", "The probability of the right answer"},
      {"_log_similarity", "The logarithm of the item's summed similarity"},
      {"_prediction_error", "The error that the feedback brought"},
      {"_recognition_strength", "How strongly the item calls up what has been learnt"},
      {"_clusters", "The number of clusters"},
      {"", "The share of attention on this feature"},
  }};
  const Entry& found = *std::ranges::find_if(quantities, [&](const Entry& one) { return column.ends_with(one.first); });
  return fmt::format("{}, in this model's best fit to this person.", found.second);
}

}  // namespace

std::string meaning_of_column(std::string_view column, std::span<const Participant> participants) {
  std::vector<std::string> wordings;  // conditions may differ
  for (const Participant& person : participants) {
    if (const auto asked = person.questions.find(std::string(column)); asked != person.questions.end())
      place_among(wordings, asked->second);
  }
  return meaning_of_column(column) + (wordings.empty() ? "" : fmt::format(" It read: {}", fmt::join(wordings, " / ")));
}

std::string meaning_of_column(std::string_view column) {
  const auto* const found = std::ranges::find(meanings, column, &Entry::first);
  if (found != meanings.end()) return std::string(found->second);
  if (std::string meaning = meaning_of_visit_or_answer(column); !meaning.empty()) return meaning;
  if (column.starts_with('f') && parse_number(column.substr(1))) {
    return fmt::format("The item's value on feature {}, which name_{} in the table of participants names.",
                       column.substr(1), column);
  }
  if (column.starts_with("displayed_")) {
    return fmt::format("The value shown on feature {} of the stimulus set, after counterbalancing.", column.substr(10));
  }
  if (column.starts_with(factor_prefix))
    return fmt::format("This person's level of the factor {}.", column.substr(factor_prefix.size()));
  if (column.starts_with(extra_prefix)) {
    return fmt::format("The column {} of the study's own table of items or trials.",
                       column.substr(extra_prefix.size()));
  }
  if (column.starts_with(probability_prefix)) {
    return fmt::format("The probability of the strategy {} when this trial's item was chosen, before its answer.",
                       column.substr(probability_prefix.size()));
  }
  if (column.starts_with(regressor_prefix)) return meaning_of_regressor(column);
  if (column.starts_with("true_")) return fmt::format("The simulated participant's true {}.", column.substr(5));
  if (column.starts_with("intake_")) return fmt::format("The intake field {}.", column.substr(7));
  if (column.starts_with(identifying_prefix)) {
    return fmt::format("The intake field {}, which is marked as identifying.",
                       column.substr(identifying_prefix.size()));
  }
  if (column.starts_with("given_")) return fmt::format("The counterbalanced {} of this person.", column.substr(6));
  if (column.starts_with("display_"))
    return fmt::format("Of the display on which the session began: {}.", column.substr(8));
  if (column.starts_with("name_f")) return fmt::format("The name of the feature in column {}.", column.substr(5));
  for (const std::string_view role : role_names) {
    if (column == fmt::format("{}_accuracy", role))
      return fmt::format("The share of {} answers that were correct.", role);
    if (column == fmt::format("{}_missed", role)) return fmt::format("The share of {} trials with no answer.", role);
  }
  return "A further value recorded with the session. Analyses ignore it.";
}

}  // namespace kindred
