#pragma once

#include <map>

#include "runtime/common/json.hpp"

namespace kindred {

// The text of a value that a map gives for a cell.
std::string cell_text(const Json& json);

// Values that a map lists, each perhaps with a translation. One is a text, a range of numbers such as "1-40" or "41-",
// or a pattern such as "test*".
class ValueList {
 public:
  ValueList() = default;
  // From one value, a list of them, or an object of translations.
  explicit ValueList(const Json& json);

  [[nodiscard]] bool empty() const { return exact_.empty(); }
  // The translation, or null if the cell is not listed. A text goes before a range, and a range before a pattern.
  // Throws InputError for a number that two ranges translate differently.
  [[nodiscard]] const std::string* find(const std::string& cell) const;
  [[nodiscard]] const std::string* find_exact(const std::string& cell) const;
  [[nodiscard]] const std::map<std::string, std::string>& listed() const { return exact_; }

 private:
  struct Range {
    double low = 0;
    double high = 0;
    std::string translation;
    Json place;
  };

  bool add(const std::string& value, const std::string& translation, const Json& place);

  std::map<std::string, std::string> exact_;  // by spelling_key
  std::vector<Range> ranges_;
  std::vector<std::pair<std::string, std::string>> patterns_;
};

}  // namespace kindred
