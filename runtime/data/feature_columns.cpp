#include "runtime/data/feature_columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/codes.hpp"

namespace kindred {
namespace {

bool names_a_feature(const std::string& name) {
  return name.size() > 1 && name[0] == 'f' && name.find_first_not_of("0123456789", 1) == std::string::npos;
}

}  // namespace

void require_few_enough(const CsvReader& table, std::size_t features) {
  if (features <= models::max_features) return;
  table.fail(fmt::format("there are {} features, and Kindred fits at most {}. Leave out those that do not vary.",
                         features, models::max_features));
}

void add_numbered_names(CsvRow& header, std::string_view prefix, std::size_t count) {
  for (std::size_t k = 1; k <= count; ++k) header.push_back(fmt::format("{}{}", prefix, k));
}

FeatureColumns::FeatureColumns(CsvReader& table) : table_(table), code_(table.column("stimulus")) {
  const std::size_t count = std::ranges::count_if(table.header(), names_a_feature);
  require_few_enough(table, count);
  for (std::size_t k = 1; k <= count; ++k) {
    const auto column = table.column(fmt::format("f{}", k));
    if (!column) table.fail(fmt::format("there is no column f{}. Number the features from f1, without gaps.", k));
    numbered_.push_back(*column);
  }
  if (!code_ && numbered_.empty() && !(table.column("item") && table.column("rating"))) {
    table.fail_as_foreign(
        "no column describes the items. Add \"stimulus\", with codes such as 0110, or f1, f2, ... with numbers. "
        "For items that have no features, leave \"stimulus\" empty, and name them under \"item\".");
  }
}

models::Stimulus FeatureColumns::read() const {
  if (numbered_.empty()) return read_code();
  models::Stimulus item;
  for (std::size_t k = 0; k < numbered_.size(); ++k) {
    const auto value = table_.number(numbered_[k]);
    if (!value) continue;  // a table that joins studies leaves the last columns empty for the one with fewer features
    if (item.size() < k) table_.fail(fmt::format("f{} is empty. {}", item.size() + 1, remedy_for_uneven_items()));
    item.push_back(*value);
  }
  return item;
}

models::Stimulus FeatureColumns::read_code() const {
  std::string code = table_.value(code_);
  if (code.starts_with('\'')) code.erase(0, 1);  // how people make a spreadsheet keep the zeros
  if (!is_binary_code(code)) {
    table_.fail(fmt::format("the stimulus \"{}\" is not a string of 0s and 1s. {}", code,
                            code.find_first_of("+.,") != std::string::npos
                                ? restore_codes
                                : "Give other values as numbers in columns f1, f2, ..."));
  }
  require_few_enough(table_, code.size());
  return features_of(code);
}

std::string_view FeatureColumns::remedy_for_uneven_items() const {
  return numbered_.empty() ? restore_codes : "Give every item a number for every feature.";
}

}  // namespace kindred
