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
#include "runtime/common/csv_line.hpp"
#include "runtime/common/formats/cell_splitter.hpp"
#include "runtime/common/formats/table_text.hpp"

namespace kindred {

// A table that lacks the columns asked of it.
struct ForeignTable : InputError {
  ForeignTable(const std::string& message, std::filesystem::path path) : InputError(message), file(std::move(path)) {}
  std::filesystem::path file;
};

// The one of a file's tables that has these columns. Throws InputError, naming the sheets, if there are several or
// none.
TableText only_table(const std::filesystem::path& file, std::vector<TableText> tables, const CsvRow& required);

// Reads a table or a workbook row by row, however it was saved. Every failure is an InputError that names the file and
// row.
class CsvReader {
 public:
  using Column = std::optional<std::size_t>;  // an absent column reads as empty cells

  enum class Header {
    named,      // the first line that names all the `required` columns
    likeliest,  // the first that names the most of them, and at least one
    absent,     // `required` names every column in order; the data start at the first line with that many cells
    widest,     // the first line with the most cells
    guessed     // the first line of the table's usual width, which stays among the rows; the columns have no names
  };

  // Of a workbook, it reads the one sheet that has the required columns.
  CsvReader(const std::filesystem::path& file, std::string_view bytes, const CsvRow& required,
            Header header = Header::named);
  // Without a header, rows may have from `least_cells` to as many as are named.
  CsvReader(std::filesystem::path file, TableText table, const CsvRow& required, Header header,
            std::size_t least_cells = 0);
  ~CsvReader();
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] std::string place() const;                        // the file, with any sheet
  [[nodiscard]] const CsvRow& header() const { return header_; }  // in lower case
  [[nodiscard]] Column column(std::string_view name) const;

  // In a table that Kindred wrote, single quotation marks around a cell are part of its text.
  void keep_single_quotes() { strips_quotes_ = false; }

  // Moves to the next row that holds data.
  bool next();
  [[nodiscard]] std::size_t row() const { return row_; }
  [[nodiscard]] std::size_t cell_count() const { return cell_count_; }  // empty ones too
  [[nodiscard]] std::string text(Column column) const;
  // Like text(), but empty for NA and its kin.
  [[nodiscard]] std::string value(Column column) const;
  // The name and value() of this column and of each one after it.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> cells_from(std::size_t first) const;
  std::optional<double> number(Column column);
  std::optional<int> whole_number(Column column);
  // The same for a text that was taken from this row. `name` is for messages.
  std::optional<double> number_in(const std::string& cell, std::string_view name);
  std::optional<int> whole_number_in(const std::string& cell, std::string_view name);

  [[noreturn]] void fail(std::string_view message) const { fail_at(row_, message); }
  [[noreturn]] void fail_at(std::size_t row, std::string_view message) const;
  [[noreturn]] void fail_as_foreign(std::string_view message) const;

 private:
  void find_start(const CsvRow& required, Header header, std::size_t least_cells);
  void require_columns(const CsvRow& required, Header header) const;
  void check_width();
  [[nodiscard]] bool is_footer() const;
  std::string_view take_line();
  bool take_record();
  void note_decimal_mark(const std::string& number);
  [[nodiscard]] std::string_view raw(Column column) const;

  std::filesystem::path file_;
  TableText table_;
  std::string_view unread_;
  bool headless_ = false;
  bool takes_any_width_ = false;
  bool strips_quotes_ = true;
  std::optional<bool> has_row_names_;  // once the first row has shown it
  Dialect dialect_;
  std::unique_ptr<CellSplitter> splitter_;
  std::size_t cell_count_ = 0;
  std::size_t fewest_cells_ = 0;  // in a row so far, or in the header
  std::string first_cell_before_;
  std::size_t lines_taken_ = 0;
  std::size_t row_ = 0;
  CsvRow header_;
  CsvRow cells_;
  char decimal_mark_ = 0;         // once a number has shown it beyond doubt
  std::size_t doubtful_row_ = 0;  // the first with a number like 1,234
};

}  // namespace kindred
