#pragma once

#include <string>
#include <vector>

#include "runtime/common/json.hpp"
#include "runtime/design/study.hpp"

// The readers of a config's larger sections, for load_study.
namespace kindred::config {

// A list of `low` to `high` entries; `what` names them in the message.
const std::vector<Json>& read_list(const Json& json, std::size_t low, std::size_t high, std::string_view what);
// A name for the data, which differs from all of `taken` by more than case, and joins them.
std::string read_name(const Json& json, std::vector<std::string>& taken);
// In the form of Choice::key.
std::string read_key(const Json& json);
std::string key_named(std::string_view name, const Json& place);
// A text, or a list of paragraphs, in which only `blanks` may stand in braces.
std::string read_wording(const Json& json, const std::vector<std::string>& blanks = {});
// The button under "button" in `json`, in the form of Choice::button.
std::string read_button(const Json& json);
// `json` has a "key" and may have a "label" and a "button". Needs the study's continue key and button.
void add_choice(std::vector<Choice>& choices, const Json& json, const std::string& response, const Study& study);
// The object under `key`, or an empty one.
Json section_of(const Json& json, std::string_view key);
// False unless `key` is there and true.
bool read_flag(const Json& json, std::string_view key);
// Adds the file that `json` names, relative to `folder`, to the study's files.
const StimulusFile& add_study_file(const Json& json, const std::filesystem::path& folder, Study& study);

// Needs the study's appearance and categories.
std::vector<Cell> read_cells(const Json& config, const Study& study);

// Language, equipment, counterbalancing, intake, backup and the assignment seed.
void read_lab_sections(const Json& config, const std::filesystem::path& folder, Study& study);

struct PhaseContext {
  Study& study;  // read but for its phases; instruction pictures join its files
  std::filesystem::path folder;
  std::vector<Choice> categories;
};
std::vector<PhasePlan> read_phases(const Json& json, const PhaseContext& context);
// These two take a whole phase, and need the plan's role, observation and choices.
void read_course(const Json& json, PhasePlan& plan);
void read_screens(const Json& json, const PhaseContext& context, PhasePlan& plan);

}  // namespace kindred::config
