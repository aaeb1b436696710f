#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// How Kindred writes tables.
namespace kindred {

using CsvRow = std::vector<std::string>;

std::string quoted_if_need_be(const std::string& text);
// One line of a table. Text that a spreadsheet would run as a formula, or take for a missing value, gets an apostrophe.
std::string csv_line(const CsvRow& cells);
// One line of a BIDS table, guarded alike. An empty cell is n/a; a tab, a line break or a backslash is \t, \n, \r or
// \\.
std::string tsv_line(const CsvRow& cells);
// Excel garbles letters beyond ASCII unless a byte-order mark leads the table. Plain tables are spared the mark.
std::string marked_as_utf8(std::string table);
// The shortest text that reads back as the same number; empty for none.
std::string number_cell(std::optional<double> value);

// For reading them again: whether a text is NA or one of its kin, and whether it gets that apostrophe.
bool means_missing(std::string_view text);
bool needs_guard(std::string_view text);

}  // namespace kindred
