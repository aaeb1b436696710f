#include "runtime/common/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/common/formats/table_layout.hpp"
#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

constexpr std::size_t most_title_lines = 100;
constexpr std::size_t most_rows = 10'000'000;

bool is_blank(std::string_view lines) { return lines.find_first_not_of(" \t\r\n,;\"") == std::string_view::npos; }

}  // namespace

TableText only_table(const std::filesystem::path& file, std::vector<TableText> tables, const CsvRow& required) {
  if (tables.size() == 1) {
    tables.front().sheet.clear();  // messages need not name it
    return std::move(tables.front());
  }
  std::vector<std::string> names(tables.size());
  std::ranges::transform(tables, names.begin(), &TableText::sheet);
  std::erase_if(tables, [&](const TableText& table) {
    try {
      const CsvReader suited(file, table, required, CsvReader::Header::named);
      return false;
    } catch (const InputError&) {
      return true;
    }
  });
  if (tables.size() == 1) return std::move(tables.front());
  throw ForeignTable(
      fmt::format(R"({}: several sheets hold data ({}), and {} the columns that are needed. Name one )"
                  R"(under "sheet" in a map, or save it as CSV.)",
                  file.string(), fmt::join(names, ", "), tables.empty() ? "none has all" : "more than one has"),
      file);
}

CsvReader::CsvReader(const std::filesystem::path& file, std::string_view bytes, const CsvRow& required, Header header)
    : CsvReader(file, only_table(file, table_texts(file, bytes), header == Header::named ? required : CsvRow()),
                required, header) {}

CsvReader::CsvReader(std::filesystem::path file, TableText table, const CsvRow& required, Header header,
                     std::size_t least_cells)
    : file_(std::move(file)),
      table_(std::move(table)),
      unread_(table_.text),
      headless_(header == Header::absent || header == Header::guessed),
      takes_any_width_(header == Header::guessed) {
  if (std::cmp_greater(std::ranges::count(table_.text, '\n'), most_rows)) {
    fail_at(most_rows, "the table is over the limit of ten million rows. Split it, and analyse the parts separately.");
  }
  find_start(required, header, least_cells > 0 ? least_cells : required.size());
  splitter_ = std::make_unique<CellSplitter>(dialect_);
}

CsvReader::~CsvReader() = default;

std::string CsvReader::place() const {
  return table_.sheet.empty() ? file_.string() : fmt::format("{}, sheet \"{}\"", file_.string(), table_.sheet);
}

void CsvReader::find_start(const CsvRow& required, Header header, std::size_t least_cells) {
  std::vector<std::string_view> lines;
  while (!unread_.empty() && lines.size() < most_title_lines) lines.push_back(take_line());
  TableLayout layout;
  if (!headless_) layout = layout_by_names(lines, required);
  if (headless_) layout = header == Header::absent ? layout_by_width(lines, least_cells) : usual_layout(lines);
  if (layout.cells.empty() && header == Header::absent) {
    fail_at(1,
            fmt::format(R"(no row has the {} cells that the map's "columns" names. Correct the list.)", least_cells));
  }
  if (layout.cells.empty()) {
    fail_at(1, is_blank(table_.text) ? "there is no table here: the file is empty."
                                     : "there is no table here. Check that this is the right file, with commas, "
                                       "semicolons, tabs or spaces between its cells.");
  }
  dialect_ = layout.dialect;
  header_ = header == Header::absent ? required : layout.cells;
  if (header == Header::guessed) header_.assign(header_.size(), "");
  fewest_cells_ = header == Header::absent ? least_cells : header_.size();
  row_ = layout.line + 1;
  const std::string_view start = lines[layout.line];
  unread_ = std::string_view(table_.text).substr(start.data() - table_.text.data() + (headless_ ? 0 : start.size()));
  lines_taken_ = layout.line + (headless_ ? 0 : 1);
  if (headless_ || !start.starts_with('"')) has_row_names_ = false;
  if (!headless_) require_columns(required, header);
}

void CsvReader::require_columns(const CsvRow& required, Header header) const {
  CsvRow lacking = required;
  std::erase_if(lacking, [&](const std::string& name) { return std::ranges::count(header_, name) > 0; });
  if (lacking.empty() || (header == Header::likeliest && lacking.size() < required.size())) return;
  fail_as_foreign(fmt::format("the header lacks \"{}\". Add or rename columns so that it has {}. It now has: {:.200}.",
                              fmt::join(lacking, "\", \""), fmt::join(required, ", "),
                              fmt::format("{}", fmt::join(header_, ", "))));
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
  const std::string_view stops = table_.converted ? "\"\n" : "\r\n";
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
  const bool starts_quoted = unread_.starts_with('"');
  auto outcome = CellSplitter::Outcome::open_quote;
  bool all_whole_rows = true;  // then two stray marks have joined them, rather than one cell having several lines
  while (outcome == CellSplitter::Outcome::open_quote && !unread_.empty()) {
    const std::string_view line = take_line();
    all_whole_rows = all_whole_rows && std::cmp_equal(std::ranges::count(line, dialect_.separator) + 1, header_.size());
    outcome = splitter_->feed(line);
  }
  if (outcome != CellSplitter::Outcome::record || (all_whole_rows && lines_taken_ > row_ && header_.size() > 2)) {
    fail("a quotation mark is unclosed or out of place. Remove it, or quote the whole cell and double the mark.");
  }
  if (!cells_.empty()) first_cell_before_ = cells_.front();
  cells_ = splitter_->take_cells();
  // R writes each row's name in quotation marks, ahead of the columns that its header names.
  if (!has_row_names_ && !cells_.empty())
    has_row_names_ = starts_quoted && cells_.size() == header_.size() + 1 && !cells_.back().empty();
  if (has_row_names_ == true && !cells_.empty()) cells_.erase(cells_.begin());
  cell_count_ = cells_.size();
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return true;
}

// Such as Gorilla's "END OF FILE". What is left of a row that was cut would begin as the one before did.
bool CsvReader::is_footer() const {
  const std::string words = dialect_.separator == ' ' ? fmt::to_string(fmt::join(cells_, " ")) : cells_.front();
  const bool is_phrase =
      std::ranges::all_of(words, [](unsigned char letter) { return std::isupper(letter) || letter == ' '; })
          ? words.size() > 2
          : dialect_.separator != ' ' && words.find(' ') != std::string::npos;
  return is_phrase && (cells_.size() == 1 || dialect_.separator == ' ') && cells_.size() < header_.size() &&
         header_.size() > 2 && is_blank(unread_) && !first_cell_before_.starts_with(cells_.front());
}

void CsvReader::check_width() {
  if (takes_any_width_) {
    header_.resize(std::max(header_.size(), cells_.size()));
    return;
  }
  if (cells_.size() > header_.size()) {
    fail(fmt::format("it has {} cells, but {} {}. Name the extra column, or quote cells that hold a {}.", cells_.size(),
                     headless_ ? R"(the map's "columns" names)" : "the header has", header_.size(),
                     dialect_.separator == ',' ? "comma" : "separator"));
  }
  if (cell_count_ >= fewest_cells_) return;
  if (unread_.empty() && !table_.text.ends_with('\n') && !table_.text.ends_with('\r'))
    fail(
        "the file stops in the middle of this row, which is shorter than any before it. Copy the file again, or "
        "complete the row.");
  if (dialect_.separator == ' ') {
    fail(fmt::format("it has {} cells where {} are expected, and spaces cannot show which is empty. Write NA for it.",
                     cell_count_, fewest_cells_));
  }
  fewest_cells_ = cell_count_;
}

bool CsvReader::next() {
  while (take_record()) {
    if (cells_.empty() || is_footer()) continue;
    check_width();
    if (takes_any_width_) return true;
    const auto is_name = [](const std::string& cell, const std::string& name) { return column_name(cell) == name; };
    const bool header_again = std::equal(cells_.begin(), cells_.end(), header_.begin(), is_name);
    if (header_again) continue;
    const auto names_a_column = [&](const std::string& cell) {
      return std::ranges::count(header_, column_name(cell)) > 0;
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
  if (!column || *column >= cells_.size()) return {};
  return strips_quotes_ ? without_single_quotes(cells_[*column]) : cells_[*column];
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
  if (number[at] == ',' && dialect_.separator != ';' && like_thousands) {
    if (doubtful_row_ == 0) doubtful_row_ = row_;
  } else if (std::exchange(decimal_mark_, number[at]) == (number[at] == '.' ? ',' : '.')) {
    fail(fmt::format("\"{}\" and earlier numbers mix points and commas. Use one decimal mark, and none for thousands.",
                     number));
  }
}

std::optional<double> CsvReader::number(Column column) {
  return column ? number_in(value(column), header_[*column]) : std::nullopt;
}

std::optional<int> CsvReader::whole_number(Column column) {
  return column ? whole_number_in(value(column), header_[*column]) : std::nullopt;
}

std::optional<double> CsvReader::number_in(const std::string& cell, std::string_view name) {
  if (cell.empty() || ascii_lower(cell) == "none") return std::nullopt;
  std::string plain = cell.substr(cell.starts_with('+') ? 1 : 0);
  std::ranges::replace(plain, ',', '.');
  const auto parsed = parse_number(plain);
  if (!parsed) fail(fmt::format("{} is \"{}\", which is not a number. Correct the cell.", name, cell));
  note_decimal_mark(cell);
  return parsed;
}

std::optional<int> CsvReader::whole_number_in(const std::string& cell, std::string_view name) {
  const auto parsed = number_in(cell, name);
  if (!parsed) return std::nullopt;
  if (*parsed != std::floor(*parsed) || std::abs(*parsed) > 1e9) {
    fail(fmt::format("{} is \"{}\". Give a whole number of at most nine digits.", name, cell));
  }
  return static_cast<int>(*parsed);
}

void CsvReader::fail_as_foreign(std::string_view message) const {
  throw ForeignTable(fmt::format("{}, row {}: {}", place(), row_, message), file_);
}

void CsvReader::fail_at(std::size_t row, std::string_view message) const {
  throw InputError(fmt::format("{}, row {}: {}", place(), row, message));
}

}  // namespace kindred
