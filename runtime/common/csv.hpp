#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/core/errors.hpp"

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

// A table that lacks the columns asked of it.
struct ForeignTable : InputError {
  ForeignTable(const std::string& message, std::filesystem::path path) : InputError(message), file(std::move(path)) {}
  std::filesystem::path file;
};

// Reads a table or a workbook row by row, however it was saved. Every failure is an InputError that names the file and
// row.
class CsvReader {
 public:
  using Column = std::optional<std::size_t>;  // an absent column reads as empty cells

  enum class Header {
    named,   // the first line that names all the `required` columns
    absent,  // `required` names every column in order; the data start at the first line with that many cells
    widest   // the first line with the most cells
  };
  CsvReader(std::filesystem::path file, std::string_view bytes, const CsvRow& required, Header header = Header::named);
  ~CsvReader();
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const CsvRow& header() const { return header_; }  // in lower case
  [[nodiscard]] Column column(std::string_view name) const;

  // Moves to the next row that holds data.
  bool next();
  [[nodiscard]] std::size_t row() const { return row_; }
  [[nodiscard]] std::string text(Column column) const;
  // Like text(), but empty for NA and its kin.
  [[nodiscard]] std::string value(Column column) const;
  // The name and value() of this column and of each one after it.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> cells_from(std::size_t first) const;
  std::optional<double> number(Column column);
  std::optional<int> whole_number(Column column);

  [[noreturn]] void fail(std::string_view message) const { fail_at(row_, message); }
  [[noreturn]] void fail_at(std::size_t row, std::string_view message) const;
  [[noreturn]] void fail_as_foreign(std::string_view message) const;

 private:
  class Parser;

  void find_header(const CsvRow& required, bool widest);
  void find_first_row(const CsvRow& names);
  std::string_view take_line();
  bool take_record();
  void note_decimal_mark(const std::string& number);
  [[nodiscard]] std::string_view raw(Column column) const;

  std::filesystem::path file_;
  bool from_workbook_;
  std::string text_;
  std::string_view unread_;
  bool ends_with_line_break_;
  bool headless_ = false;
  char separator_ = ',';
  std::unique_ptr<Parser> parser_;
  std::size_t lines_taken_ = 0;
  std::size_t row_ = 0;
  CsvRow header_;
  CsvRow cells_;
  char decimal_mark_ = 0;         // once a number has shown it beyond doubt
  std::size_t doubtful_row_ = 0;  // the first with a number like 1,234
};

}  // namespace kindred
