#pragma once

#include <map>

#include "runtime/common/files.hpp"
#include "runtime/common/text.hpp"

namespace kindred::testing {

using PlainRow = std::map<std::string, std::string>;

// The rows of a comma-separated file that has no quotes, by column name.
inline std::vector<PlainRow> plain_rows(const std::filesystem::path& file) {
  const std::vector<std::string> lines = split(trimmed(read_file(file)), '\n');
  const std::vector<std::string> columns = split(lines.at(0), ',');
  std::vector<PlainRow> rows;
  for (const std::string& line : std::span(lines).subspan(1)) {
    PlainRow& row = rows.emplace_back();
    for (const std::string& cell : split(line, ',')) row.emplace(columns.at(row.size()), cell);
  }
  return rows;
}

}  // namespace kindred::testing
