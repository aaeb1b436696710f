#pragma once

#include <map>
#include <set>

#include "models/core/stimulus.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/data/role.hpp"
#include "runtime/storage/import/maps/name_pattern.hpp"
#include "runtime/storage/import/maps/value_list.hpp"

// What a --map file says about a foreign table; docs/importing.md describes it. Columns are in lower case.
namespace kindred {

// Where one of a trial's facts is found. Every fact is read by these same rules.
struct MapField {
  enum class Source { none, column, file, sheet, value, parts };

  std::string name;  // in the map
  Source source = Source::none;
  std::string text;                    // the column's name, or the value
  std::optional<std::size_t> look_up;  // the one whose column it is, if it cannot be the table's own
  std::vector<MapField> parts;
  // What stands between the parts where several are filled. Without one, they must agree.
  std::optional<std::string> joint;
  std::vector<std::string> patterns;  // the first that fits is taken
  WholePart whole = WholePart::word;
  ValueList values;
  ValueList missed;
  bool optional = false;   // a file may lack its columns
  bool verbatim = false;   // NA is a name like any other
  bool unordered = false;  // of features

  [[nodiscard]] bool is_given() const { return source != Source::none; }
};

// Rows whose columns all have one of their listed values.
using RowFilter = std::map<std::string, ValueList>;
using ItemsByCategory = std::map<std::string, std::vector<models::Stimulus>>;

// Another table, whose columns a trial gains from the row with its keys.
struct LookUp {
  std::filesystem::path file;  // "{}" stands for the participant
  std::string sheet;
  CsvRow headless;
  std::vector<std::pair<std::string, MapField>> keys;  // each of its key columns, and what must stand in it
};

struct ItemFields {
  enum class Form { features, code, numbers, name };

  Form form = Form::features;
  std::vector<MapField> fields;                   // one for each feature, or the one that holds them all
  std::map<std::string, models::Stimulus> named;  // by spelling_key; without any, named items have no features
};

// How the rows of one phase are read.
struct TrialFields {
  CsvRow headless;  // the names of the columns, if the files have no header
  RowFilter keep;
  ItemFields item;
  MapField participant, category, response, correct, condition, segment, task, visit, block, trial, count, rt,
      probability;
  double rt_unit = 1;          // in seconds
  std::string probability_of;  // a category; the judgments then answer the categorization trials
  double certainty = 1;        // the judgment that means a probability of 1
};

// A wide table's rows gain this column, which counts their trials from 1. So do a look-up's rows.
inline constexpr std::string_view position_column = "position";
// And this one, with what "{}" stands for in the names of that trial's columns.
inline constexpr std::string_view heading_column = "heading";

struct TableMap {
  CsvRow columns;     // all that it reads
  std::string sheet;  // a name, or a pattern for several
  MapField phase;
  TrialFields usual;
  std::map<Role, TrialFields> by_phase;
  std::map<std::string, std::string> wide;  // for each new column, the pattern of those that it gathers
  std::vector<LookUp> look_ups;
  RowFilter training_where;
  ItemsByCategory training_items;
  RowFilter prototypes_where;
  ItemsByCategory prototypes;
  std::vector<std::string> notices;

  [[nodiscard]] const TrialFields& fields_for(Role role) const {
    return by_phase.contains(role) ? by_phase.at(role) : usual;
  }
};

// The paths of other tables are relative to `folder`. Throws InputError, with the place and a remedy.
TableMap read_table_map(const Json& json, const std::filesystem::path& folder);

// Nothing unless every character is a digit.
std::optional<models::Stimulus> digits_of(std::string_view code);

}  // namespace kindred
