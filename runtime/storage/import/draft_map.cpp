#include "runtime/storage/import/draft_map.hpp"

#include <fmt/format.h>

#include <set>
#include <vector>

#include "runtime/common/csv.hpp"
#include "runtime/common/json.hpp"

namespace kindred {

std::string draft_map(const std::filesystem::path& file, std::string_view bytes) {
  constexpr std::size_t shown = 6;
  CsvReader table(file, bytes, {}, CsvReader::Header::widest);
  std::vector<std::set<std::string>> values(table.header().size());
  while (table.next()) {
    for (std::size_t column = 0; column < values.size(); ++column) {
      if (values[column].size() <= shown) values[column].insert(Json(table.text(column)).compact());
    }
  }
  std::string text = fmt::format(
      "// A draft map for {}. Replace each null, then pass it with --map. See `kindred manual importing`.\n"
      "// The table's columns, and their values:\n",
      Json(file.filename().string()).compact());
  for (std::size_t column = 0; column < values.size(); ++column) {
    text += fmt::format("//   {}: {}{}\n", Json(table.header()[column]).compact(), fmt::join(values[column], ", "),
                        values[column].size() > shown ? ", ..." : "");
  }
  return text + R"({
  // A column's name, or {"file": "sub{}_*.csv"} if the file's name holds it.
  "participant": null,
  // {"column": "...", "values": {"learn": "training", "test": "categorization"}}, or {"value": "categorization"}.
  "phase": null,
  // A list of columns, or {"code": "..."} for a column of codes such as 0110.
  "features": null,
  // Each item's true category: a column's name.
  "category": null,
  // {"column": "...", "values": {"1": "A", "2": "B"}, "missed": ["None"]}
  "response": null

  // If the training trials are not in the table, add: "training": {"where": {"COLUMN": "old"}}
  // Also possible: "rt", "condition", "segment", "task", "block", "trial", "count", "keep", "prototypes", "columns",
  // and "probability" for graded judgments.
}
)";
}

}  // namespace kindred
