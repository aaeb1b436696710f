#include "runtime/storage/sessions/session_participants.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/common/json_text.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/forms_and_visits.hpp"
#include "runtime/data/roster.hpp"
#include "runtime/design/outline/procedure.hpp"
#include "runtime/storage/export/tidy_tables.hpp"
#include "runtime/storage/journal/session_trials.hpp"
#include "runtime/storage/sessions/versions.hpp"

namespace kindred {
namespace {

void add_lab_details(const SessionHeader& header, Details& details) {
  details.emplace_back("id_prefix", header.id_prefix);
  for (const IntakeAnswer& answer : header.intake) {
    details.emplace_back(std::string(answer.identifying ? identifying_prefix : "intake_") + answer.name, answer.value);
  }
  if (!header.display.is_object()) return;
  for (const Json& fact : header.display.members()) {
    std::string value = as_typed(fact);
    if (value == "true" || value == "false") value = value == "true" ? "1" : "0";
    details.emplace_back("display_" + fact.key(), fact.is_null() ? "" : value);
  }
}

std::string condition_position(const SessionHeader& header) {
  try {
    std::vector<std::string> conditions = condition_names(study_cells(header.config));
    return std::to_string(place_among(conditions, header.schedule.condition) + 1);
  } catch (const InputError&) {
    return "";  // a journal must open whatever this version thinks of its config
  }
}

void add_visit_details(const JournalContents& journal, Details& details) {
  const Schedule& schedule = journal.header.schedule;
  const bool waiting = journal.between_visits();
  details.emplace_back(awaited_visit_column,
                       waiting ? std::to_string(visit_of(schedule, journal.state.next_step) + 1) : "");
  for (const Record& record : journal.state.course) {
    const auto* const visit = std::get_if<VisitStart>(&record);
    if (visit == nullptr) continue;
    const std::size_t number = visit_of(schedule, visit->step) + 1;
    details.emplace_back(visit_column(number, "started"), visit->date);
    details.emplace_back(visit_column(number, "hours"), fmt::format("{:.3f}", visit->hours));
    details.emplace_back(visit_column(number, "on_time"), visit->on_time ? "1" : "0");
    details.emplace_back(visit_column(number, "id_prefix"), visit->id_prefix);
  }
}

// Their consent, their visits, and their answers in the forms that concern this task or the whole session.
void add_forms_and_visits(const JournalContents& journal, std::size_t task, Participant& participant) {
  const Schedule& schedule = journal.header.schedule;
  const std::vector<AnswerRecord>& answers = journal.state.answers;
  if (!journal.header.consent.is_null()) participant.details.emplace_back("consented", "1");
  if (visit_count(schedule) > 1) add_visit_details(journal, participant.details);
  for (std::size_t step = 0; step < schedule.steps.size(); ++step) {
    const auto* const question = step_as<QuestionStep>(schedule, step);
    if (question == nullptr || question->task.value_or(task) != task) continue;
    const std::string column =
        fmt::format("{}{}", question->identifying ? identifying_answer_prefix : answer_prefix, question->name);
    const auto answer = std::ranges::find(answers, step, &AnswerRecord::step);
    participant.details.emplace_back(column, answer == answers.end() ? "" : answer->value);
    participant.questions[column] = question->text;
  }
}

}  // namespace

std::shared_ptr<const StimuliSeen> SessionParticipants::stimuli_seen(const SessionHeader& header, std::size_t set) {
  const StimulusSource& source = header.stimulus_sets[set];
  const Json* const config = source.config.find("stimuli");
  if (config == nullptr) return nullptr;
  StimuliSeen seen{*config, source.folder.string()};
  const std::string prefix = set_prefix(set);
  for (const Json& file : header.stimulus_checksums.members()) {
    if (file.key().starts_with(prefix)) seen.checksums[file.key().substr(prefix.size())] = file.text();
  }
  std::shared_ptr<const StimuliSeen>& shared = stimuli_[{config->compact(), seen.folder, seen.checksums}];
  if (!shared) shared = std::make_shared<const StimuliSeen>(std::move(seen));
  return shared;
}

Participant SessionParticipants::of(const JournalContents& journal, std::size_t task_index) {
  const SessionHeader& header = journal.header;
  const Schedule& schedule = header.schedule;
  const LearningTask& task = schedule.tasks[task_index];
  Participant participant{.id = header.participant,
                          .study = schedule.study,
                          .condition = schedule.condition,
                          .origin = header.origin(),
                          .finished = journal.finished(),
                          .feature_names = task.feature_names,
                          .categories = task.categories,
                          .trials = trials_of(schedule, journal.state, task_index, columns_),
                          .details = {{"session", header.session},
                                      {"started", header.started.value_or("")},
                                      {std::string(version_column), experiment_version(header)},
                                      {"condition_version", schedule.version},
                                      {"schedule_seed", std::to_string(schedule.seed)}},
                          .task = task.name};
  for (const auto& [factor, level] : schedule.levels)
    participant.details.emplace_back(std::string(factor_prefix) + factor, level);
  if (!task.name.empty()) participant.details.emplace_back(task_position_column, std::to_string(task_index + 1));
  if (!schedule.condition.empty())
    participant.details.emplace_back(condition_position_column, condition_position(header));
  participant.procedure = procedure_of(schedule, task_index);
  std::ranges::sort(participant.categories);
  if (const Json* synchronised = header.display.is_object() ? header.display.find("synchronised") : nullptr)
    participant.unsynchronised = !synchronised->boolean();
  if (!task.prototypes.empty()) {
    for (const std::string& name : participant.categories) {
      const auto index = std::ranges::find(task.categories, name) - task.categories.begin();
      participant.prototypes.push_back(task.prototypes.at(index));
    }
  }
  participant.stimuli = stimuli_seen(header, task.stimulus_set);
  for (const auto& [what, given] : task.counterbalancing) participant.details.emplace_back("given_" + what, given);
  if (!header.simulation) {
    add_lab_details(header, participant.details);
  } else {
    participant.details.emplace_back("true_model", header.simulation->model);
    participant.details.emplace_back("true_noise", header.simulation->noise);
    for (const auto& [name, value] : header.simulation->parameters) {
      if (name.starts_with(task.prefix()))
        participant.details.emplace_back("true_" + name.substr(task.prefix().size()), fmt::format("{}", value));
    }
  }
  add_forms_and_visits(journal, task_index, participant);
  return participant;
}

}  // namespace kindred
