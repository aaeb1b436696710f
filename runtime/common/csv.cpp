#include "runtime/common/csv.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"
#include "runtime/common/workbook.hpp"
#include "runtime/platform/encodings.hpp"

namespace kindred {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::size_t most_title_lines = 100;
constexpr std::size_t most_rows = 10'000'000;

bool means_missing(std::string_view text) {
  constexpr std::array<std::string_view, 5> words{"na", "n/a", "#n/a", "nan", "null"};
  return text.size() <= 4 && std::ranges::find(words, ascii_lower(text)) != words.end();
}

// Text that already looks guarded is guarded again, so that reading gives back exactly what was written.
bool needs_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("' "), text.size()));
  return means_missing(text) || (text.find_first_of("=+-@\t\r") == 0 && !parse_number(text));
}

CsvRow lowered(CsvRow cells) {
  for (std::string& cell : cells) cell = ascii_lower(cell);
  return cells;
}

}  // namespace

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

// libcsv, fed a line at a time so that a failure has a line number.
class CsvReader::Parser {
 public:
  enum class Outcome { record, open_quote, stray_quote };

  explicit Parser(char separator) {
    csv_init(&state_, CSV_STRICT | CSV_REPALL_NL);
    csv_set_delim(&state_, separator);
    csv_set_space_func(&state_, [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
  }
  ~Parser() { csv_free(&state_); }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  Outcome feed(std::string_view line) {
    ended_ = false;
    if (!parse(line)) return Outcome::stray_quote;
    if (!line.ends_with('\n') && !line.ends_with('\r')) parse("\n");
    return ended_ ? Outcome::record : Outcome::open_quote;
  }
  CsvRow take_cells() { return std::exchange(cells_, {}); }

 private:
  bool parse(std::string_view bytes) {
    const auto on_cell = [](void* text, std::size_t size, void* self) {
      static_cast<Parser*>(self)->cells_.push_back(without_padding({static_cast<const char*>(text), size}));
    };
    const auto on_record = [](int, void* self) { static_cast<Parser*>(self)->ended_ = true; };
    return csv_parse(&state_, bytes.data(), bytes.size(), on_cell, on_record, this) == bytes.size();
  }

  csv_parser state_{};
  CsvRow cells_;
  bool ended_ = false;
};

CsvReader::CsvReader(std::filesystem::path file, std::string_view bytes, const CsvRow& required, Header header)
    : file_(std::move(file)),
      from_workbook_(is_workbook(bytes)),
      text_(from_workbook_ ? workbook_as_csv(file_, bytes) : decoded(bytes)),
      unread_(text_),
      ends_with_line_break_(text_.ends_with('\n') || text_.ends_with('\r')) {
  if (text_.find('\0') != std::string::npos || (text_.empty() && bytes.size() > 4)) {
    fail_at(1, "this is neither text nor an .xlsx workbook. Save the table as \"CSV UTF-8\".");
  }
  if (std::cmp_greater(std::ranges::count(text_, '\n'), most_rows)) {
    fail_at(most_rows, "the table is over the limit of ten million rows. Split it, and analyse the parts separately.");
  }
  if (header == Header::absent) {
    find_first_row(required);
  } else {
    find_header(required, header == Header::widest);
  }
  parser_ = std::make_unique<Parser>(separator_);
}

CsvReader::~CsvReader() = default;

void CsvReader::find_first_row(const CsvRow& names) {
  header_ = names;
  headless_ = true;
  while (!unread_.empty() && lines_taken_ < most_title_lines) {
    const std::string_view from_here = unread_;
    const std::string_view line = take_line();
    for (const char separator : {'\t', ';', ','}) {
      Parser parser(separator);
      parser.feed(line);
      const CsvRow cells = parser.take_cells();
      if (cells.size() < names.size() || std::ranges::all_of(cells, &std::string::empty)) continue;
      separator_ = separator;
      unread_ = from_here;
      --lines_taken_;
      return;
    }
  }
  fail_at(
      1,
      fmt::format(
          R"(no row has the {} cells that the map's "columns" names. Correct the list, or put commas or tabs between the cells.)",
          names.size()));
}

void CsvReader::find_header(const CsvRow& required, bool widest) {
  CsvRow lacking = required;
  row_ = 1;
  std::string_view below_header;
  while ((widest || !lacking.empty()) && !unread_.empty() && lines_taken_ < most_title_lines) {
    const std::string_view line = take_line();
    for (const char separator : {',', ';', '\t'}) {
      Parser parser(separator);
      parser.feed(line);
      CsvRow names = lowered(parser.take_cells());
      CsvRow absent = required;
      std::erase_if(absent, [&](const std::string& name) { return std::ranges::count(names, name) > 0; });
      if (absent.size() > lacking.size() || (absent.size() == lacking.size() && names.size() <= header_.size())) {
        continue;
      }
      header_ = std::move(names);
      lacking = std::move(absent);
      separator_ = separator;
      row_ = lines_taken_;
      below_header = unread_;
    }
  }
  unread_ = below_header;
  lines_taken_ = row_;
  if (header_.empty())
    fail(
        "there is no table here. Check that this is the right file, with commas, semicolons or tabs between its "
        "cells.");
  if (!lacking.empty()) {
    fail_as_foreign(fmt::format(
        "the header lacks \"{}\". Add or rename columns so that it has {}. It now has: {:.200}.",
        fmt::join(lacking, "\", \""), fmt::join(required, ", "), fmt::format("{}", fmt::join(header_, ", "))));
  }
}

CsvReader::Column CsvReader::column(std::string_view name) const {
  const auto found = std::ranges::find(header_, name);
  if (found == header_.end()) return std::nullopt;
  if (std::ranges::count(header_, name) > 1) fail(fmt::format("two columns are named \"{}\". Rename one.", name));
  return found - header_.begin();
}

std::string_view CsvReader::take_line() {
  // Files joined end to end have a mark before each header.
  if (unread_.starts_with(byte_order_mark)) unread_.remove_prefix(byte_order_mark.size());
  // A sheet's row counts as one line, whatever breaks its cells hold. Its quotation marks always come in pairs.
  const std::string_view stops = from_workbook_ ? "\"\n" : "\r\n";
  std::size_t end = std::min(unread_.find_first_of(stops), unread_.size());
  while (unread_.substr(end).starts_with('"')) end = unread_.find_first_of(stops, unread_.find('"', end + 1) + 1);
  if (unread_.substr(end).starts_with("\r\n")) ++end;
  const std::string_view line = unread_.substr(0, end + 1);
  unread_.remove_prefix(line.size());
  ++lines_taken_;
  return line;
}

bool CsvReader::take_record() {
  if (unread_.empty()) return false;
  row_ = lines_taken_ + 1;
  auto outcome = Parser::Outcome::open_quote;
  bool all_whole_rows = true;  // then two stray marks have joined them, rather than one cell having several lines
  while (outcome == Parser::Outcome::open_quote && !unread_.empty()) {
    const std::string_view line = take_line();
    all_whole_rows = all_whole_rows && std::cmp_equal(std::ranges::count(line, separator_) + 1, header_.size());
    outcome = parser_->feed(line);
  }
  if (outcome != Parser::Outcome::record || (all_whole_rows && lines_taken_ > row_ && header_.size() > 2)) {
    fail("a quotation mark is unclosed or out of place. Remove it, or quote the whole cell and double the mark.");
  }
  cells_ = parser_->take_cells();
  return true;
}

bool CsvReader::next() {
  while (take_record()) {
    const bool short_row = cells_.size() < header_.size();
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    if (cells_.empty()) continue;
    if (cells_.size() > header_.size()) {
      fail(
          fmt::format("it has {} cells, but the header has {}. Name the extra column (R's row names have none), or "
                      "quote cells that hold a {}.",
                      cells_.size(), header_.size(), separator_ == ',' ? "comma" : "separator"));
    }
    if (short_row && unread_.empty() && !ends_with_line_break_) {
      fail("the file stops in the middle of this row. Copy the file again, or complete the row.");
    }
    const auto is_name = [](const std::string& cell, const std::string& name) { return ascii_lower(cell) == name; };
    const bool header_again = std::equal(cells_.begin(), cells_.end(), header_.begin(), is_name);
    if (header_again) continue;
    const auto names_a_column = [&](const std::string& cell) {
      return std::ranges::count(header_, ascii_lower(cell)) > 0;
    };
    if (!headless_ && cells_.size() > 2 && std::ranges::all_of(cells_, names_a_column)) {
      fail("this is a second header, with its columns in another order. Keep the parts in separate files.");
    }
    return true;
  }
  if (doubtful_row_ != 0 && decimal_mark_ != ',') {
    fail_at(doubtful_row_,
            "a comma in a number may mark decimals or thousands. Write decimal points, and no marks for thousands.");
  }
  return false;
}

std::string_view CsvReader::raw(Column column) const {
  return column && *column < cells_.size() ? cells_[*column] : std::string_view();
}

std::string CsvReader::text(Column column) const {
  const std::string_view cell = raw(column);
  return std::string(cell.substr(cell.starts_with('\'') && needs_guard(cell) ? 1 : 0));
}

std::string CsvReader::value(Column column) const { return means_missing(raw(column)) ? "" : text(column); }

std::vector<std::pair<std::string, std::string>> CsvReader::cells_from(std::size_t first) const {
  std::vector<std::pair<std::string, std::string>> named;
  named.reserve(header_.size() - first);
  for (std::size_t column = first; column < header_.size(); ++column) {
    if (!header_[column].empty()) named.emplace_back(header_[column], value(column));
  }
  return named;
}

void CsvReader::note_decimal_mark(const std::string& number) {
  const std::size_t at = number.find_first_of(".,");
  if (at == std::string::npos) return;
  const bool like_thousands = number.size() == at + 4 && at <= 3 && !number.starts_with('0');
  if (number[at] == ',' && separator_ != ';' && like_thousands) {
    if (doubtful_row_ == 0) doubtful_row_ = row_;
  } else if (std::exchange(decimal_mark_, number[at]) == (number[at] == '.' ? ',' : '.')) {
    fail(fmt::format("\"{}\" and earlier numbers mix points and commas. Use one decimal mark, and none for thousands.",
                     number));
  }
}

std::optional<double> CsvReader::number(Column column) {
  const std::string cell = value(column);
  if (cell.empty() || ascii_lower(cell) == "none") return std::nullopt;
  std::string plain = cell.substr(cell.starts_with('+') ? 1 : 0);
  std::ranges::replace(plain, ',', '.');
  const auto parsed = parse_number(plain);
  if (!parsed) fail(fmt::format("{} is \"{}\", which is not a number. Correct the cell.", header_[*column], cell));
  note_decimal_mark(cell);
  return parsed;
}

std::optional<int> CsvReader::whole_number(Column column) {
  const auto parsed = number(column);
  if (!parsed) return std::nullopt;
  if (*parsed != std::floor(*parsed) || std::abs(*parsed) > 1e9) {
    fail(fmt::format("{} is \"{}\". Give a whole number of at most nine digits.", header_[*column], text(column)));
  }
  return static_cast<int>(*parsed);
}

void CsvReader::fail_as_foreign(std::string_view message) const {
  throw ForeignTable(fmt::format("{}, row {}: {}", file_.string(), row_, message), file_);
}

void CsvReader::fail_at(std::size_t row, std::string_view message) const {
  throw InputError(fmt::format("{}, row {}: {}", file_.string(), row, message));
}

}  // namespace kindred
