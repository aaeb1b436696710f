#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "models/core/stimulus.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/json.hpp"

// What a --map file says about a foreign table; docs/importing.md describes it. Columns are in lower case, and values
// that are looked up are in the form of spelling_key.
namespace kindred {

// Where one of a trial's facts is found: in a column, in the file's name, or in the map itself.
struct MapField {
  std::string name;  // in the map
  CsvRow columns;
  // What stands between the cells where several are filled. Without one, they must agree.
  std::optional<std::string> joint;
  bool in_file_name = false;
  std::string fixed;
  std::string pattern;  // "{}" marks the part that is wanted, and "*" anything
  std::map<std::string, std::string> values;
  std::set<std::string> missed;
};

// Rows whose columns all have one of their listed values.
using RowFilter = std::map<std::string, std::set<std::string>>;

using ItemsByCategory = std::map<std::string, std::vector<models::Stimulus>>;

struct TableMap {
  CsvRow columns;   // all that it reads
  CsvRow headless;  // the names of the columns, if the files have no header
  MapField participant, phase, category, response, condition, segment, task;
  std::string block, trial, count, rt;  // columns
  double rt_unit = 1;                   // in seconds
  std::string probability;              // a column of judgments, which then answer the categorization trials
  std::string probability_of;           // a category
  double certainty = 1;                 // the judgment that means a probability of 1

  CsvRow feature_columns;  // or else:
  MapField item;           // a code of digits or, if there is a look-up, a name
  std::map<std::string, models::Stimulus> look_up;

  RowFilter keep;
  RowFilter training_where;
  ItemsByCategory training_items;
  RowFilter prototypes_where;
  ItemsByCategory prototypes;
};

// A look-up table's path is relative to `folder`. Throws InputError, with the place and a remedy.
TableMap read_table_map(const Json& json, const std::filesystem::path& folder);

// Nothing unless every character is a digit.
std::optional<models::Stimulus> digits_of(std::string_view code);

}  // namespace kindred
