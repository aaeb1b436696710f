#pragma once

#include <functional>
#include <span>
#include <utility>

#include "runtime/common/csv.hpp"
#include "runtime/data/trials.hpp"

namespace kindred {

// A column's name, with its value in one row.
struct Field {
  std::string name;
  std::string text;

  Field(std::string column, std::string_view value) : name(std::move(column)), text(value) {}
  Field(std::string column, std::optional<double> value) : name(std::move(column)), text(number_cell(value)) {}
};
using Fields = std::vector<Field>;

Fields operator+(Fields first, const Fields& second);
// prefix1...prefixN, empty where the values run out.
Fields numbered_fields(std::string_view prefix, std::span<const double> values, std::size_t count);
// The code, which is empty unless every feature is binary, and then f1...fn.
Fields item_fields(const models::Stimulus& item, std::size_t features);

// Takes the next piece of a table that is too long to be held whole.
using TakeLines = std::function<void(const std::string&)>;

// The text of a CSV file, whose rows name their own columns.
class ResultTable {
 public:
  // The first row gives the header, so without rows there is no text.
  ResultTable() = default;
  // For a table that has its header even without rows: `blank` is a row made from default values.
  // `ending` closes every row.
  explicit ResultTable(const Fields& blank, Fields ending = {});

  // Throws std::logic_error for a row whose columns are not the header's.
  void add(Fields row);
  [[nodiscard]] const std::string& text() const { return text_; }
  // What has come since it was last taken.
  std::string take_text() { return std::exchange(text_, {}); }

 private:
  Fields ending_;
  CsvRow header_;
  std::string text_;
};

}  // namespace kindred
