#pragma once

#include <span>

#include "runtime/storage/import/maps/table_map.hpp"

namespace kindred {

// Reads a map's fields, and notes the columns that they name.
class FieldReader {
 public:
  explicit FieldReader(CsvRow& columns) : columns_(columns) {}

  // `kind` has what goes with the fact: its name, its joint and so on. `further_keys` are for the caller to read.
  MapField read(const Json& json, const MapField& kind, const std::vector<std::string>& further_keys = {});
  MapField column(const std::string& typed, MapField kind);
  RowFilter filter(const Json& json);

 private:
  MapField joined(std::span<const Json> parts, const MapField& each, const Json& place);
  std::string use_column(const std::string& typed);

  CsvRow& columns_;
};

// One pattern, or a list. Each must have one "{}".
std::vector<std::string> patterns_in(const Json& json);

}  // namespace kindred
