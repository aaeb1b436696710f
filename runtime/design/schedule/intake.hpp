#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kindred {

// Something that the experimenter enters before a session.
struct IntakeField {
  enum class Type { text, whole, number, choice };
  std::string name;  // lower-case letters, digits and underscores: fit for a column
  std::string label;
  Type type = Type::text;
  std::vector<std::string> choices;
  std::optional<double> low;
  std::optional<double> high;
  bool required = true;
  bool identifying = false;  // kept out of exports and reports
};

// "a whole number from 1 up to 9"
std::string number_wanted(bool whole, std::optional<double> low, std::optional<double> high);

// What was typed, as it is to be stored: trimmed, a choice spelt as in the config, a number with a decimal point.
// Throws InputError, saying what to type, if the field does not allow it.
std::string intake_value(const IntakeField& field, std::string_view typed);

}  // namespace kindred
