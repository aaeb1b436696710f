#pragma once

#include <string>
#include <vector>

#include "runtime/common/config_values.hpp"
#include "runtime/design/schedule/study.hpp"

// The readers of a config's larger sections, for load_study.
namespace kindred::config {

// A name for the data, which no table would merge with one of `taken`, and which joins them.
void claim_name(const std::string& name, const Json& place, std::vector<std::string>& taken);
std::string read_name(const Json& json, std::vector<std::string>& taken);
// The same for one that becomes part of a column's name, and so is put in lower case.
std::string read_column_name(const std::string& name, const Json& place, std::vector<std::string>& taken);

// A condition, or one version of it, before it is read.
struct CellChanges {
  Cell cell;                 // its names, weight and levels
  std::vector<Json> layers;  // the parts of the config that make it, each laid over the last
};
std::vector<CellChanges> read_conditions(const Json& config);

// The whole config, as one task of one cell has it.
struct TaskConfig {
  std::string name;
  Json config;
  Json owner;  // the part to blame for a key that the structure lacks
};
std::vector<std::string> keys_that_conditions_change();
// Without its conditions, factors and tasks.
Json without_changes(Json config);
std::vector<TaskConfig> task_configs(const Json& config, std::span<const Json> layers);
// Fails if laying `later` over `earlier` would undo one of its changes.
void refuse_undoing(const Json& earlier, const Json& later);

// What the readers of one task share. Each fills in its own part of the task, and needs those before it.
struct TaskContext {
  TaskPlan& task;
  const Cell& cell;                  // but for its tasks
  std::vector<StimulusFile>& files;  // the study's, which any that are named join
  std::filesystem::path folder;
  TaskSetting setting;
};

// A name from a table, a code or, where features are continuous, numbers.
Item read_item(const Json& json, const TaskPlan& task);
// Fails at `place` unless every item that the pool has or could draw can be shown, and told from the others.
void check_ranges(const ItemPool& pool, const Appearance& appearance, const Json& place);
// The table that `file` names, which joins the study's files.
ItemTable read_table(const Json& file, const TaskContext& context);
// The item in a row of one, with the category that the row gives it, if any.
Item read_row(const Json& row, const TaskPlan& task);

void read_structure(const TaskConfig& given, const TaskContext& context);
// `owner` is the part of the config to blame for a missing key.
std::vector<NormalCategory> read_normals(const Json& structure, const Json& owner, const TaskPlan& task);
// Such as {"7.7": 20, "random": 40}.
std::vector<LevelCount> read_level_counts(const Json& json, const Distortions& distortions);
std::vector<models::Stimulus> read_grid(const Json& json, const ItemPool& pool, std::size_t features);

// Needs the cell's tasks.
EventCodes read_event_codes(const Json& json, const Cell& cell);
// The language, the equipment but for its event codes, the way of continuing and the thanks.
void read_session_sections(const Json& config, const std::filesystem::path& folder, std::vector<StimulusFile>& files,
                           Cell& cell);
Counterbalance read_counterbalance(const Json& json, const Appearance& appearance);
std::vector<IntakeField> read_intake(const Json& json);

// Whether an entry of "phases" is a form or the end of a visit.
bool is_interlude(const Json& entry);
// `questions` are the names that are taken, and a form's own join them.
std::vector<Step> read_interlude(const Json& json, const Cell& cell, std::vector<std::string>& questions);
// Those before, between and after the tasks. Returns the names of their questions.
std::vector<std::string> read_session_interludes(const Json& config, Cell& cell);
// In any order that the cell's tasks can have.
void refuse_empty_visits(std::span<const TaskConfig> tasks, const Cell& cell);
// Once the pulse key is settled. A scale is answered by one key, which a scanner must not press.
void refuse_pulse_in_forms(const Cell& cell, const Json& config);
Consent read_consent(const Json& json, const Cell& cell);

void read_phases(const Json& json, const TaskContext& context, std::vector<std::string> questions);
// Fails if a scanner's pulse is a key that the cell also uses. Without a scanner, the cell has no such key.
void settle_pulse_key(Cell& cell);
// Where a task has several tests of one role in any cell, they go by their names in every cell, and so can be compared.
void name_segments(std::vector<Cell>& cells);

// These take a whole phase, and need its role and task. Its selection needs its timing, and the phases before it.
void read_course(const Json& json, PhasePlan& plan);
void read_selection(const Json& json, const TaskContext& context, PhasePlan& plan);
CriterionPlan read_criterion(const Json& json, const PhasePlan& plan);
// One trial's, in place of the phase's.
double read_own_interval(const Json& json, double Timing::* interval, const PhasePlan& plan);
void read_screens(const Json& json, const TaskContext& context, PhasePlan& plan);

void refuse_spelt_out_answers(const TaskPlan& task, const Language& language);

}  // namespace kindred::config
