#include "runtime/storage/export/tidy_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "runtime/data/feature_columns.hpp"
#include "runtime/data/graded_columns.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/roster.hpp"

namespace kindred {
namespace {

// A screen can be named after its owner or its PC.
bool is_identifying_detail(const std::string& name) {
  return name.starts_with(identifying_prefix) || name == "notes" || name == "display_name";
}

std::size_t most_features(std::span<const Participant> participants) {
  std::size_t most = 0;
  for (const Participant& participant : participants) most = std::max(most, participant.feature_names.size());
  return most;
}

void add_item_names(CsvRow& header, std::size_t features) {
  std::ranges::transform(item_fields({}, features), std::back_inserter(header), &Field::name);
}

void add_item(CsvRow& row, const models::Stimulus& item, std::size_t features) {
  std::ranges::transform(item_fields(item, features), std::back_inserter(row), &Field::text);
}

void add_detail_names(CsvRow& header, const Details& details) {
  for (const auto& [name, value] : details) {
    if (std::ranges::find(header, name) == header.end()) header.push_back(name);
  }
}

// Fills the rest of the row.
void add_details(CsvRow& row, const CsvRow& header, const Details& details) {
  while (row.size() < header.size()) row.push_back(detail_named(details, header[row.size()]));
}

// Per phase, the share of answers that were correct and the share of trials that were missed.
void add_performance(CsvRow& row, const Participant& participant, Role role) {
  const ItemFacts facts(participant);
  double scored = 0;
  double correct = 0;
  double missed = 0;
  double all = 0;
  for (const Trial& trial : participant.trials) {
    if (trial.role != role || trial.is_watched()) continue;
    all += trial.count;
    if (!trial.is_answered()) missed += trial.count;
    if (const auto verdict = facts.correct(trial); verdict && !is_adaptive(trial.details)) {
      scored += trial.count;
      if (*verdict) correct += trial.count;
    }
  }
  if (!rates_items(role)) row.push_back(scored > 0 ? number_cell(correct / scored) : "");
  row.push_back(all > 0 ? number_cell(missed / all) : "");
}

// The first three always, so that scripts find their columns in every study of learning.
std::set<Role> roles_to_summarise(std::span<const Participant> participants) {
  std::set roles{Role::training, Role::recognition, Role::categorization};
  for (const Participant& participant : participants) {
    for (const Trial& trial : participant.trials) roles.insert(trial.role);
  }
  return roles;
}

bool had_mixed_feedback(const Participant& participant) { return ItemFacts(participant).has_mixed_feedback(); }

}  // namespace

TidyTables::TidyTables(std::span<const Participant> participants, bool identifying)
    : names_tasks_(Roster(participants).names_tasks()),
      names_items_(std::ranges::any_of(participants, has_named_items)),
      mixed_feedback_(std::ranges::any_of(participants, had_mixed_feedback)),
      features_(most_features(participants)),
      graded_(graded_names(participants)),
      roles_(roles_to_summarise(participants)),
      trial_header_(with_task({"participant", "condition"}, "task", {"phase", "segment", "block", "trial"})),
      participant_header_(with_task({"participant", "study", "condition"}, "task",
                                    {"origin", "finished", "excluded", "trials", "coherence", "set_size"})) {
  add_item_names(trial_header_, features_);
  trial_header_.insert(trial_header_.end(), {"category", "response"});
  trial_header_.insert(trial_header_.end(), graded_.begin(), graded_.end());
  trial_header_.insert(trial_header_.end(), {"count", "rt", "old", "typicality", "correct"});
  if (mixed_feedback_) trial_header_.emplace_back("best_answer");
  trial_header_.insert(trial_header_.end(), {"origin", "finished"});
  for (const Role role : roles_) {
    if (!rates_items(role)) participant_header_.push_back(fmt::format("{}_accuracy", name_of(role)));
    participant_header_.push_back(fmt::format("{}_missed", name_of(role)));
  }
  add_numbered_names(participant_header_, "name_f", features_);
  for (const Participant& participant : participants) {
    add_detail_names(participant_header_, participant.details);
    for (PackedDetails last; const Trial& trial : participant.trials) {
      if (trial.details.has_names_of(last)) continue;
      last = trial.details;
      add_detail_names(trial_header_, last.unpacked());
    }
  }
  if (!identifying) std::erase_if(participant_header_, is_identifying_detail);
}

CsvRow TidyTables::with_task(CsvRow first, const std::string& task, const CsvRow& rest) const {
  if (names_tasks_) first.push_back(task);
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

std::vector<CsvRow> TidyTables::trial_rows(const Participant& participant) const {
  const ItemFacts facts(participant);
  std::vector<CsvRow> rows;
  rows.reserve(participant.trials.size());
  for (const Trial& trial : participant.trials) {
    CsvRow row = with_task(
        {participant.id, participant.condition}, participant.task,
        {std::string(name_of(trial.role)), trial.segment, number_cell(trial.block), number_cell(trial.number)});
    row.reserve(trial_header_.size());
    add_item(row, trial.features, features_);
    row.insert(row.end(), {trial.category, trial.response()});
    add_graded_cells(row, graded_, trial);
    row.insert(row.end(), {number_cell(trial.count), number_cell(trial.rt),
                           item_id(trial) == ItemId() ? "" : number_cell(facts.is_old(trial)),
                           number_cell(facts.typicality(trial)), number_cell(facts.correct(trial))});
    if (mixed_feedback_) row.push_back(number_cell(facts.is_best_answer(trial)));
    row.insert(row.end(), {origin_name(participant.origin), number_cell(participant.finished)});
    add_details(row, trial_header_, trial.details.unpacked());
    rows.push_back(std::move(row));
  }
  return rows;
}

CsvRow TidyTables::stimulus_header() const {
  CsvRow header = with_task({"participant"}, "task", {"kind", "category", "typicality"});
  add_item_names(header, features_);
  if (names_items_) header.emplace_back("item");
  return header;
}

std::vector<CsvRow> TidyTables::stimulus_rows(const Participant& participant) const {
  const ItemFacts facts(participant);
  std::vector<CsvRow> rows;
  const auto add = [&](const char* kind, const Trial& item) {
    rows.push_back(with_task({participant.id}, participant.task,
                             {kind, facts.usual_category(item), number_cell(facts.typicality(item))}));
    add_item(rows.back(), item.features, features_);
    if (names_items_) rows.back().push_back(item.item);
  };
  for (std::size_t i = 0; i < participant.categories.size(); ++i) {
    add("prototype", {.role = Role::categorization,
                      .features = participant.prototypes.empty() ? models::Stimulus() : participant.prototypes[i],
                      .category = participant.categories[i]});
  }
  std::set<std::tuple<models::Stimulus, std::string, std::string>> listed;
  for (const Trial& trial : participant.trials) {
    if (item_id(trial) != ItemId() && listed.emplace(trial.features, trial.item, facts.usual_category(trial)).second)
      add(facts.is_ever_trained(trial) ? "old" : "new", trial);
  }
  return rows;
}

CsvRow TidyTables::participant_row(const Participant& participant) const {
  CsvRow row = with_task({participant.id, participant.study, participant.condition}, participant.task,
                         {origin_name(participant.origin)});
  row.insert(row.end(),
             {number_cell(participant.finished), participant.excluded, std::to_string(participant.trials.size())});
  const TrainingSet training = training_set_of(participant);
  row.insert(row.end(), {number_cell(training.coherence), number_cell(training.size)});
  for (const Role role : roles_) add_performance(row, participant, role);
  row.insert(row.end(), participant.feature_names.begin(), participant.feature_names.end());
  row.resize(row.size() + features_ - participant.feature_names.size());
  add_details(row, participant_header_, participant.details);
  return row;
}

}  // namespace kindred
