#include "runtime/storage/import/named_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/common/csv.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

constexpr std::size_t most_grid_cells = 2'000'000;

NamedGrid::Cell grid_cell(CsvReader& table, std::size_t column) {
  NamedGrid::Cell cell{table.text(column)};
  cell.blank = table.value(column).empty() || cell.text == "-" || cell.text == "." || ascii_lower(cell.text) == "none";
  std::string plain = cell.text.substr(cell.text.starts_with('+') ? 1 : 0);
  std::ranges::replace(plain, ',', '.');
  if (parse_number(plain)) cell.number = table.number(column);
  return cell;
}

std::size_t filled_beyond_first(const NamedGrid::Row& row) {
  return std::count_if(row.cells.begin() + 1, row.cells.end(), [](const auto& cell) { return !cell.text.empty(); });
}

}  // namespace

NamedGrid::NamedGrid(std::filesystem::path path, std::string_view bytes) : file(std::move(path)) {
  // Read as if it had no header, for CsvReader would put the names in lower case.
  const std::size_t columns = CsvReader(file, bytes, {}, CsvReader::Header::widest).header().size();
  if (columns < 2) fail("there is only one column. Put commas, semicolons or tabs between the cells.");
  CsvReader table(file, bytes, CsvRow(columns, "?"), CsvReader::Header::absent);
  std::size_t fullest = 0;
  while (table.next()) {
    if ((rows.size() + 1) * columns > most_grid_cells) fail("the table is over the limit of two million cells.");
    Row row{table.row()};
    row.cells.reserve(columns);
    for (std::size_t column = 0; column < columns; ++column) row.cells.push_back(grid_cell(table, column));
    fullest = std::max(fullest, filled_beyond_first(row));
    rows.push_back(std::move(row));
  }
  // A spreadsheet pads a title to the table's width.
  const auto first = std::ranges::find_if(rows, [&](const Row& row) { return 2 * filled_beyond_first(row) > fullest; });
  if (rows.end() - first < 2) fail("there is no table here, with a header and rows below it.");
  header = *first;
  rows.erase(rows.begin(), first + 1);
  std::erase_if(
      rows, [&](const Row& row) { return std::ranges::equal(row.cells, header.cells, {}, &Cell::text, &Cell::text); });
}

std::optional<double> NamedGrid::number(const Row& row, std::size_t column) const {
  const Cell& cell = row.cells[column];
  if (!cell.blank && !cell.number) {
    fail(row, fmt::format(R"("{}" under "{}" is not a number. Correct the cell, or leave it blank.)", cell.text,
                          name(column)));
  }
  return cell.number;
}

bool NamedGrid::has_numbers(std::size_t column) const {
  return std::ranges::any_of(rows, [&](const Row& row) { return row.cells[column].number.has_value(); });
}

NamedGrid NamedGrid::transposed() const {
  NamedGrid turned = *this;
  turned.rows.assign(width(), {});
  for (std::size_t column = 0; column < width(); ++column) {
    std::vector<Cell>& cells = turned.rows[column].cells;
    cells.push_back(header.cells[column]);
    for (const Row& row : rows) cells.push_back(row.cells[column]);
  }
  turned.header = turned.rows.front();
  turned.rows.erase(turned.rows.begin());
  return turned;
}

void NamedGrid::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", file.string(), message));
}

void NamedGrid::fail(const Row& row, std::string_view message) const {
  if (row.line == 0) fail(fmt::format("in column \"{}\", {}", row.cells.front().text, message));
  throw InputError(fmt::format("{}, row {}: {}", file.string(), row.line, message));
}

std::vector<std::string> words_in(std::string_view name) {
  std::string spaced = ascii_lower(name);
  std::ranges::replace_if(spaced, [](unsigned char byte) { return byte < 128 && (byte < 'a' || byte > 'z'); }, ' ');
  std::vector<std::string> words = split(spaced, ' ');
  std::erase(words, "");
  return words;
}

bool names_a_summary(std::string_view name) {
  constexpr std::array<std::string_view, 22> statistics{
      "mean", "means", "average",  "avg", "median", "sd",  "std",   "stdev",      "stddev",  "deviation", "se",
      "sem",  "var",   "variance", "n",   "count",  "sum", "total", "nonmissing", "missing", "minimum",   "maximum"};
  // With a digit it is someone's code, such as SD01 or N7.
  if (name.find_first_of("0123456789") != std::string_view::npos) return false;
  const std::vector<std::string> words = words_in(name);
  return std::ranges::any_of(words, [&](const std::string& word) {
    return std::ranges::count(statistics, word) > 0 && (word != "n" || words.front() == "n");
  });
}

}  // namespace kindred
