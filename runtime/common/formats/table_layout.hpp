#pragma once

#include <span>

#include "runtime/common/formats/cell_splitter.hpp"

// Where a table starts among the first lines of a file, and how its cells are parted.
namespace kindred {

struct TableLayout {
  Dialect dialect;
  std::size_t line = 0;            // of the header or, without one, of the first row; from 0
  std::vector<std::string> cells;  // of that line; none if no table was found
};

// The first line that has the most of these names, which are in lower case; of those, the widest.
TableLayout layout_by_names(std::span<const std::string_view> lines, std::span<const std::string> names);
// The first line with at least this many cells.
TableLayout layout_by_width(std::span<const std::string_view> lines, std::size_t cells);
// For a table of which nothing is known: the first line as wide as most of those below it.
TableLayout usual_layout(std::span<const std::string_view> lines);

// As a header has it: in lower case, and without single quotation marks.
std::string column_name(std::string_view cell);
std::string_view without_single_quotes(std::string_view cell);

}  // namespace kindred
