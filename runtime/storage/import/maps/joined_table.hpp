#pragma once

#include "runtime/storage/import/maps/table_map.hpp"

namespace kindred {

struct MappedCell {
  std::string text;
  std::string value;  // empty for NA and its kin
};

// A file's tables that a name or a pattern picks; with neither, the only one that has the columns.
std::vector<TableText> tables_named(const std::filesystem::path& file, std::string_view bytes, const std::string& sheet,
                                    const CsvRow& columns);

// A look-up's rows, by their keys. Keys that are the same number are one: 07 and 7.
class JoinedTable {
 public:
  JoinedTable(const LookUp& look_up, const std::filesystem::path& file, std::string_view bytes);

  [[nodiscard]] const CsvRow& header() const { return header_; }
  // Null if it has no such row. Throws InputError if it has several that differ.
  [[nodiscard]] const std::vector<MappedCell>* row(CsvRow keys) const;

 private:
  CsvRow header_;
  std::map<CsvRow, std::vector<MappedCell>> rows_;
  std::map<CsvRow, std::string> conflicts_;  // which matter only if a trial has those keys
};

}  // namespace kindred
