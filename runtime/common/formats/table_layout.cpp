#include "runtime/common/formats/table_layout.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "runtime/common/text.hpp"

namespace kindred {
namespace {

std::size_t filled_cells(const std::vector<std::string>& cells) {
  return cells.size() - std::ranges::count_if(cells, &std::string::empty);
}

// Spaces and single quotes are common in titles and in words, so they need better evidence than the rest.
bool is_usual(Dialect dialect) { return dialect.separator != ' ' && dialect.quote == '"'; }
bool could_be(Dialect dialect, std::string_view line) {
  return dialect.quote == '"' || trimmed(line).starts_with('\'');
}

// The width that the most lines have, and how many do. A title is not among them, unless a spreadsheet has padded it.
std::pair<std::size_t, std::size_t> commonest_width(std::span<const std::vector<std::string>> rows) {
  std::map<std::size_t, std::size_t, std::greater<>> lines_by_width;
  for (const std::vector<std::string>& cells : rows) {
    if (filled_cells(cells) > 1) ++lines_by_width[cells.size()];
  }
  const auto commonest = std::ranges::max_element(lines_by_width, {}, [](const auto& width) { return width.second; });
  if (commonest == lines_by_width.end()) return {};
  return *commonest;
}

}  // namespace

std::string_view without_single_quotes(std::string_view cell) {
  return cell.size() > 1 && cell.starts_with('\'') && cell.ends_with('\'') ? cell.substr(1, cell.size() - 2) : cell;
}

std::string column_name(std::string_view cell) { return ascii_lower(trimmed(without_single_quotes(cell))); }

TableLayout layout_by_names(std::span<const std::string_view> lines, std::span<const std::string> names) {
  TableLayout best;
  std::size_t most = 0;
  for (std::size_t line = 0; line < lines.size() && (names.empty() || most < names.size()); ++line) {
    for (const Dialect dialect : dialects) {
      if (!could_be(dialect, lines[line])) continue;
      std::vector<std::string> cells = cells_in(lines[line], dialect);
      std::ranges::transform(cells, cells.begin(), column_name);
      const std::size_t found =
          std::ranges::count_if(names, [&](const std::string& name) { return std::ranges::count(cells, name) > 0; });
      const bool as_good =
          found == most && (dialect.quote == '\'' ? found > 0 && cells.size() == best.cells.size() && line == best.line
                                                  : is_usual(dialect) && cells.size() > best.cells.size());
      if (as_good || (found > most && (dialect.separator != ' ' || found > 1))) {
        best = {dialect, line, std::move(cells)};
        most = found;
      }
    }
  }
  return best;
}

TableLayout layout_by_width(std::span<const std::string_view> lines, std::size_t cells) {
  for (const std::string_view separators : {"\t;,", " "}) {
    for (std::size_t line = 0; line < lines.size(); ++line) {
      for (const char separator : separators) {
        std::vector<std::string> own = cells_in(lines[line], {separator});
        if (own.size() < cells || filled_cells(own) == 0) continue;
        // A title may have as many words as a row has cells, but then hardly as many as the next line has.
        if (separator == ' ' && line + 1 < lines.size() && !trimmed(lines[line + 1]).empty() &&
            cells_in(lines[line + 1], {separator}).size() != own.size())
          continue;
        // The trials of one phase may have fewer cells than those of another.
        std::size_t first = line;
        while (separator != ' ' && first > 0 &&
               2 * filled_cells(cells_in(lines[first - 1], {separator})) > std::max<std::size_t>(cells, 4))
          --first;
        return {{separator}, first, std::move(own)};
      }
    }
  }
  return {};
}

TableLayout usual_layout(std::span<const std::string_view> lines) {
  TableLayout best;
  std::size_t best_score = 0;
  for (const Dialect dialect : dialects) {
    if (dialect.quote != '"' || (dialect.separator == ' ' && 2 * best_score >= lines.size())) continue;
    std::vector<std::vector<std::string>> rows;
    rows.reserve(lines.size());
    for (const std::string_view line : lines) rows.push_back(cells_in(line, dialect));
    std::size_t width = 0;
    std::size_t count = 0;
    std::tie(width, count) = commonest_width(rows);
    // Decimal commas part every row alike, but not the header. Tabs and semicolons are seldom there by chance.
    const std::size_t score = count * width * (dialect.separator == ';' || dialect.separator == '\t' ? 2 : 1);
    if (score <= best_score) continue;
    // R leaves the column of row names out of the header, and some programs give short rows to some trials.
    const auto first = std::ranges::find_if(rows, [&](const std::vector<std::string>& cells) {
      return cells.size() + (lines[&cells - rows.data()].starts_with('"') ? 1 : 0) >= width &&
             2 * filled_cells(cells) > std::min<std::size_t>(width, 6);
    });
    if (first == rows.end()) continue;
    best = {dialect, static_cast<std::size_t>(first - rows.begin()), *first};
    best_score = score;
  }
  return best;
}

}  // namespace kindred
