#include "runtime/data/result_table.hpp"

#include <algorithm>
#include <stdexcept>

#include "runtime/common/codes.hpp"

namespace kindred {
namespace {

CsvRow each_field(const Fields& fields, std::string Field::* part) {
  CsvRow cells(fields.size());
  std::ranges::transform(fields, cells.begin(), part);
  return cells;
}

}  // namespace

Fields operator+(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Fields numbered_fields(std::string_view prefix, std::span<const double> values, std::size_t count) {
  Fields fields;
  fields.reserve(count);
  for (std::size_t k = 0; k < count; ++k)
    fields.emplace_back(std::string(prefix) + std::to_string(k + 1), k < values.size() ? number_cell(values[k]) : "");
  return fields;
}

Fields item_fields(const models::Stimulus& item, std::size_t features) {
  return Fields{{"stimulus", models::is_binary(item) ? code_of(item) : ""}} + numbered_fields("f", item, features);
}

ResultTable::ResultTable(const Fields& blank, Fields ending)
    : ending_(std::move(ending)), header_(each_field(blank + ending_, &Field::name)), text_(csv_line(header_)) {}

void ResultTable::add(Fields row) {
  if (header_.empty()) *this = ResultTable(row);
  row = std::move(row) + ending_;
  if (!std::ranges::equal(row, header_, {}, &Field::name)) throw std::logic_error("A row does not match its header.");
  text_ += csv_line(each_field(row, &Field::text));
}

}  // namespace kindred
