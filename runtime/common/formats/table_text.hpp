#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kindred {

// One table of a file, as lines of cells.
struct TableText {
  std::string text;
  std::string sheet;       // of a workbook
  bool converted = false;  // from another format: commas then part the cells, and each row counts as one line
};

// A workbook has a table on each sheet that holds anything; any other file has one. Throws InputError, naming the
// format and the way to convert it, for a file that cannot be read.
std::vector<TableText> table_texts(const std::filesystem::path& file, std::string_view bytes);

}  // namespace kindred
