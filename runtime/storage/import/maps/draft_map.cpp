#include "runtime/storage/import/maps/draft_map.hpp"

#include <fmt/format.h>

#include "runtime/storage/import/maps/map_proposal.hpp"

namespace kindred {

std::string draft_map(std::span<const std::filesystem::path> files) {
  constexpr std::size_t shown = 6;
  const TableSurvey survey = survey_tables({{files.begin(), files.end()}});
  std::string text =
      "// A draft map, guessed from the columns' names and values. Check every line, and replace each null.\n"
      "// Then pass it with --map. See `kindred manual importing`.\n"
      "// The columns, and their values:\n";
  for (const SurveyedColumn& column : survey.columns) {
    std::vector<std::string> values;
    for (auto value = column.values.begin(); value != column.values.end() && values.size() < shown; ++value)
      values.push_back(Json(fmt::format("{:.60}", value->first)).compact());
    text += fmt::format("//   {}: {}{}\n", Json(column.name).compact(), fmt::join(values, ", "),
                        column.values.size() > shown ? ", ..." : "");
  }
  return text + map_of(propose_map(survey)).indented();
}

}  // namespace kindred
