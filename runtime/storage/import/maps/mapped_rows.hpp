#pragma once

#include "runtime/data/trials.hpp"
#include "runtime/storage/import/maps/joined_table.hpp"

namespace kindred {

// What the tables of one import have in common.
struct ImportRecord {
  std::vector<InputFile> inputs;
  std::map<std::pair<std::size_t, std::filesystem::path>, JoinedTable> joined;  // by look-up and file
  std::set<std::string> columns_seen;
  std::map<std::string, std::set<std::string>> files_lacking;  // by column that a row asked for
};

// Goes through a table's trials, and reads a map's fields in each. A row of a wide table holds several.
class MappedRows {
 public:
  MappedRows(const std::filesystem::path& file, TableText text, const TableMap& map, ImportRecord& record);

  bool next();
  [[nodiscard]] CsvReader& table() { return table_; }
  // In a table without a header, the names that this row's cells go by.
  void read_as(const TrialFields& fields) { fields_ = &fields; }

  // Empty where there is nothing, or a value that means none.
  std::string get(const MapField& field);
  CsvRow parts(const MapField& field);  // that are filled
  // Whether it comes from cells, and they are all empty or absent.
  bool is_blank(const MapField& field);
  bool is_absent(const MapField& field);  // from this file
  // The first column and value that the filter turns down.
  std::optional<std::string> objection(const RowFilter& filter);

 private:
  struct WideTrial {
    std::string heading;
    std::map<std::string, std::size_t> cells;  // by new column
  };

  void gather_wide_columns();
  [[nodiscard]] std::optional<MappedCell> own_cell(const std::string& column) const;
  std::optional<MappedCell> looked_up_cell(std::size_t look_up, const std::string& column);
  // Nothing if the column is absent.
  std::optional<MappedCell> cell(const std::string& column, std::optional<std::size_t> look_up = {});
  [[noreturn]] void fail_for_want_of(const std::string& column) const;
  MappedCell source_of(const MapField& field);
  std::string translated(const MapField& field, const MappedCell& source);
  std::string by_pattern(const MapField& field, const std::string& text);

  const TableMap& map_;
  ImportRecord& record_;
  std::string sheet_;
  CsvReader table_;
  std::size_t header_row_;
  const TrialFields* fields_;
  std::vector<WideTrial> wide_;
  std::size_t position_ = 0;     // among those, from 1
  std::size_t usable_look_ups_;  // a look-up's keys may come from those before it
};

}  // namespace kindred
