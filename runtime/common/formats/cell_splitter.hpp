#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

struct csv_parser;

namespace kindred {

struct Dialect {
  char separator = ',';  // a space stands for any run of spaces and tabs
  char quote = '"';
};
// Of two that read a table equally well, the earlier is taken.
inline constexpr std::array<Dialect, 8> dialects{
    {{','}, {';'}, {'\t'}, {',', '\''}, {';', '\''}, {'\t', '\''}, {' '}, {' ', '\''}}};

// libcsv, fed a line at a time so that a failure has a line number.
class CellSplitter {
 public:
  enum class Outcome { record, open_quote, stray_quote };

  explicit CellSplitter(Dialect dialect);
  ~CellSplitter();
  CellSplitter(const CellSplitter&) = delete;
  CellSplitter& operator=(const CellSplitter&) = delete;

  Outcome feed(std::string_view line);
  std::vector<std::string> take_cells();

 private:
  bool parse(std::string_view bytes);

  Dialect dialect_;
  std::unique_ptr<csv_parser> state_;
  std::vector<std::string> cells_;
  bool ended_ = false;
};

// Of one line, as far as it can be read.
std::vector<std::string> cells_in(std::string_view line, Dialect dialect);

}  // namespace kindred
