#pragma once

#include <string_view>
#include <vector>

#include "runtime/common/csv.hpp"
#include "runtime/data/trials.hpp"

// How an item is spelled in a table: as a code of 0s and 1s, or as one number in each of f1...fn.
namespace kindred {

inline constexpr std::string_view restore_codes =
    "Spreadsheets drop a code's leading zeros and round long ones: go back to the original file and open the column as "
    "text, or give the features as f1, f2, ...";

// Fails at the current row if there are more than the models can take.
void require_few_enough(const CsvReader& table, std::size_t features);

// Appends prefix1...prefixN.
void add_numbered_names(CsvRow& header, std::string_view prefix, std::size_t count);

class FeatureColumns {
 public:
  // Prefers f1...fn to the code, which spreadsheets damage.
  explicit FeatureColumns(CsvReader& table);

  // The current row's item; empty if its cells are.
  [[nodiscard]] models::Stimulus read() const;
  // What to tell someone whose items differ in length.
  [[nodiscard]] std::string_view remedy_for_uneven_items() const;

 private:
  [[nodiscard]] models::Stimulus read_code() const;

  CsvReader& table_;
  CsvReader::Column code_;
  std::vector<std::size_t> numbered_;
};

}  // namespace kindred
