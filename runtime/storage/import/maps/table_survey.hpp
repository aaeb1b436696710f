#pragma once

#include <map>

#include "models/core/progress.hpp"
#include "runtime/common/csv.hpp"

namespace kindred {

struct SurveyedColumn {
  std::string name;
  std::vector<std::string> cells;             // of the sampled rows; empty for NA and its kin
  std::map<std::string, std::size_t> values;  // how often each occurs, in all the rows; up to `most_surveyed_values`
  bool has_blanks = false;

  [[nodiscard]] bool is_numeric() const;
  [[nodiscard]] bool has_few_values() const { return values.size() <= 24; }
};
inline constexpr std::size_t most_surveyed_values = 500;
// The name under which each row's file stands among the columns.
inline constexpr std::string_view file_name_column = "(file name)";

// What is in some tables of which nothing is known.
struct TableSurvey {
  std::vector<std::string> sheets;      // that the first file has, if it has several
  std::string sheet;                    // the one that was read
  bool has_header = true;               // without one, the columns are named by their numbers
  std::vector<SurveyedColumn> columns;  // the file's name first

  [[nodiscard]] const SurveyedColumn* find(std::string_view name) const;
  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().cells.size(); }
};

struct SurveyRequest {
  std::vector<std::filesystem::path> files;
  std::string sheet;               // by default, the largest
  std::optional<bool> has_header;  // by default, as it seems
  std::string unnamed = "column";  // what a column without a name is called, before its number
};
TableSurvey survey_tables(const SurveyRequest& request, const Progress& progress = {});

}  // namespace kindred
