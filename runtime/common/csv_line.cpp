#include "runtime/common/csv_line.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/common/text.hpp"

namespace kindred {

bool means_missing(std::string_view text) {
  constexpr std::array<std::string_view, 5> words{"na", "n/a", "#n/a", "nan", "null"};
  return text.size() <= 4 && std::ranges::find(words, ascii_lower(text)) != words.end();
}

// Text that already looks guarded is guarded again, so that reading gives back exactly what was written.
bool needs_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("' "), text.size()));
  return means_missing(text) || (text.find_first_of("=+-@\t\r") == 0 && !parse_number(text));
}

std::string quoted_if_need_be(const std::string& text) {
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted(2 * text.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
  return quoted;
}

std::string csv_line(const CsvRow& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += ',';
    line += quoted_if_need_be(needs_guard(cell) ? "'" + cell : cell);
  }
  return line += '\n';
}

std::string tsv_line(const CsvRow& cells) {
  constexpr std::string_view special = "\t\n\r\\";
  constexpr std::string_view spelled = "tnr\\";
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += '\t';
    std::string text = needs_guard(cell) ? "'" : "";
    for (const char letter : cell) {
      const std::size_t which = special.find(letter);
      if (which != std::string_view::npos) text += '\\';
      text += which == std::string_view::npos ? letter : spelled[which];
    }
    if (text.empty()) text = "n/a";
    line += text.find('"') == std::string::npos ? text : quoted_if_need_be(text);
  }
  return line += '\n';
}

std::string marked_as_utf8(std::string table) {
  if (std::ranges::any_of(table, [](unsigned char byte) { return byte > 127; })) table.insert(0, byte_order_mark);
  return table;
}

std::string number_cell(std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; }

}  // namespace kindred
