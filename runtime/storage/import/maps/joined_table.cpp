#include "runtime/storage/import/maps/joined_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/common/spelling.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

// The trials' table may have another decimal mark.
MappedCell with_decimal_point(CsvReader& table, std::size_t column) {
  MappedCell cell{table.text(column), table.value(column)};
  if (std::ranges::count(cell.value, ',') + std::ranges::count(cell.value, '.') != 1) return cell;
  std::string plain = cell.value;
  std::ranges::replace(plain, ',', '.');
  if (parse_number(plain) && table.number(column)) cell = {plain, plain};
  return cell;
}

}  // namespace

std::vector<TableText> tables_named(const std::filesystem::path& file, std::string_view bytes, const std::string& sheet,
                                    const CsvRow& columns) {
  std::vector<TableText> tables = table_texts(file, bytes);
  if (sheet.empty() || tables.front().sheet.empty()) return {only_table(file, std::move(tables), columns)};
  std::vector<std::string> names(tables.size());
  std::ranges::transform(tables, names.begin(), &TableText::sheet);
  std::erase_if(tables, [&](const TableText& table) { return !fits_pattern(trimmed(sheet), trimmed(table.sheet)); });
  if (tables.empty())
    throw InputError(
        fmt::format(R"({}: no sheet with data is called "{}". {})", file.string(), sheet, suggestion(sheet, names)));
  return tables;
}

JoinedTable::JoinedTable(const LookUp& look_up, const std::filesystem::path& file, std::string_view bytes) {
  CsvRow required;
  for (const auto& [column, field] : look_up.keys) {
    if (column != position_column) required.push_back(column);
  }
  const bool headless = !look_up.headless.empty();
  CsvReader table(file, tables_named(file, bytes, look_up.sheet, required).front(),
                  headless ? look_up.headless : required,
                  headless ? CsvReader::Header::absent : CsvReader::Header::named);
  header_ = table.header();
  for (const std::string& column : required) {
    if (!table.column(column)) table.fail(fmt::format(R"(the key "{}" is not among its "columns". Add it.)", column));
  }
  for (std::size_t position = 1; table.next(); ++position) {
    std::vector<MappedCell> cells;
    cells.reserve(header_.size());
    for (std::size_t column = 0; column < header_.size(); ++column) cells.push_back(with_decimal_point(table, column));
    CsvRow keys;
    for (const auto& [name, field] : look_up.keys) {
      const CsvReader::Column column = table.column(name);
      keys.push_back(column ? key_in_a_table(cells[*column].text) : std::to_string(position));
    }
    const auto [earlier, is_new] = rows_.try_emplace(keys, cells);
    if (!is_new && !std::ranges::equal(earlier->second, cells, {}, &MappedCell::text, &MappedCell::text))
      conflicts_[keys] = fmt::format("{}, row {}: \"{}\" is listed twice. Keep one, or join on more columns.",
                                     table.place(), table.row(), fmt::join(keys, ", "));
  }
}

const std::vector<MappedCell>* JoinedTable::row(CsvRow keys) const {
  for (std::string& key : keys) key = key_in_a_table(key);
  if (conflicts_.contains(keys)) throw InputError(conflicts_.at(keys));
  const auto found = rows_.find(keys);
  return found != rows_.end() ? &found->second : nullptr;
}

}  // namespace kindred
