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

// A code or, where features are continuous, numbers.
models::Stimulus read_item(const Json& json, const Appearance& appearance);

// Needs the study's appearance and categories.
std::vector<Cell> read_cells(const Json& config, Study& study);
// `owner` is the part of the config to blame for a missing key.
std::vector<NormalCategory> read_normals(const Json& structure, const Json& owner, const Study& study);
std::vector<models::Stimulus> read_grid(const Json& json, const ItemPool& pool, std::size_t features);

// Needs the study's categories and cells.
EventCodes read_event_codes(const Json& json, const Study& study);

// Language, equipment but for its event codes, counterbalancing, intake, backup and the assignment seed.
void read_lab_sections(const Json& config, const std::filesystem::path& folder, Study& study);

struct PhaseContext {
  Study& study;  // read but for its phases; instruction pictures join its files
  std::filesystem::path folder;
  TaskSetting setting;
};
std::vector<PhasePlan> read_phases(const Json& json, const PhaseContext& context);
inline bool gives_feedback(const Phase& phase) {
  return phase.role == Role::training && phase.task.is_answered_by(Controls::Reply::choice);
}
// These two take a whole phase, and need its role and task.
void read_course(const Json& json, PhasePlan& plan);
void read_screens(const Json& json, const PhaseContext& context, PhasePlan& plan);
// Needs the whole study.
void refuse_spelt_out_answers(const Study& study);

}  // namespace kindred::config
