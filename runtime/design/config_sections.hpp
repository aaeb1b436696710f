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
// A text, or a list of paragraphs, in which only `blanks` may stand in braces.
std::string read_wording(const Json& json, const std::vector<std::string>& blanks = {});
// `json` has a "key" and may have a "label".
void add_choice(std::vector<Choice>& choices, const Json& json, const std::string& response,
                const std::string& continue_key);

// Needs the study's appearance and categories.
std::vector<Cell> read_cells(const Json& config, const Study& study);

struct PhaseContext {
  std::vector<Choice> categories;
  std::size_t features = 0;
  std::string continue_key;
  std::string continue_text;
};
std::vector<PhasePlan> read_phases(const Json& json, const PhaseContext& context);

}  // namespace kindred::config
