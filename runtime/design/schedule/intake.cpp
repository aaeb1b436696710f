#include "runtime/design/schedule/intake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/core/errors.hpp"
#include "runtime/common/text.hpp"

namespace kindred {
namespace {

std::string intake_number(const IntakeField& field, std::string typed) {
  std::ranges::replace(typed, ',', '.');
  const bool whole = field.type == IntakeField::Type::whole;
  const std::optional<double> number = parse_number(typed);
  // A point in a whole number is likelier to mark thousands than nothing.
  if (number && (!whole || (*number == std::floor(*number) && typed.find('.') == std::string::npos)) &&
      *number >= field.low.value_or(*number) && *number <= field.high.value_or(*number)) {
    return fmt::format("{}", *number);
  }
  throw InputError(fmt::format("{}: give {}.", field.label, number_wanted(whole, field.low, field.high)));
}

}  // namespace

std::string number_wanted(bool whole, std::optional<double> low, std::optional<double> high) {
  return fmt::format("a {}number{}{}", whole ? "whole " : "", low ? fmt::format(" from {}", *low) : "",
                     high ? fmt::format(" up to {}", *high) : "");
}

std::string intake_value(const IntakeField& field, std::string_view typed) {
  std::string value = trimmed(typed);
  if (value.empty() && field.required) throw InputError(fmt::format("{}: this cannot be left empty.", field.label));
  if (value.empty() || field.type == IntakeField::Type::text) return value;
  if (field.type != IntakeField::Type::choice) return intake_number(field, value);
  const auto choice = std::ranges::find(field.choices, ascii_lower(value), ascii_lower);
  if (choice != field.choices.end()) return *choice;
  throw InputError(fmt::format("{}: give one of {}.", field.label, fmt::join(field.choices, ", ")));
}

}  // namespace kindred
