#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kindred {

// A small table, held whole, whose rows and columns are named by its own text: a matrix, or ratings by item and rater.
struct NamedGrid {
  struct Cell {
    std::string text;
    std::optional<double> number;
    bool blank = true;  // or NA, or a dash
  };
  struct Row {
    std::size_t line = 0;
    std::vector<Cell> cells;  // as many as the header has
  };

  // Throws InputError if there is no header with a row below it. Titles above the header are passed over.
  NamedGrid(std::filesystem::path path, std::string_view bytes);

  // Nothing for a blank. Throws InputError if the cell holds other text.
  [[nodiscard]] std::optional<double> number(const Row& row, std::size_t column) const;
  [[nodiscard]] bool has_numbers(std::size_t column) const;
  [[nodiscard]] const std::string& name(std::size_t column) const { return header.cells[column].text; }
  [[nodiscard]] std::size_t width() const { return header.cells.size(); }
  // With the header as the first column.
  [[nodiscard]] NamedGrid transposed() const;

  [[noreturn]] void fail(std::string_view message) const;
  [[noreturn]] void fail(const Row& row, std::string_view message) const;

  std::filesystem::path file;
  Row header;
  std::vector<Row> rows;
};

// Whether a row or column of this name holds a statistic of the others: "Mean", "std. dev.", "n raters".
bool names_a_summary(std::string_view name);
// The runs of letters, in lower case.
std::vector<std::string> words_in(std::string_view name);

}  // namespace kindred
