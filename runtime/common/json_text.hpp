#pragma once

#include "runtime/common/json.hpp"

namespace kindred {

// From the top down: keys and, in lists, places from 0.
using JsonPath = std::vector<std::string>;
JsonPath operator/(JsonPath path, std::string step);

// JSON as someone wrote it. Each edit leaves every other byte as it is, comments and layout included.
class JsonText {
 public:
  // Throws InputError if it is not JSON. `source` names it in messages.
  JsonText(std::string text, std::string source);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const Json& json() const { return json_; }

  // Adds what is missing of the path. Of a list that is there, it rewrites only the items that differ.
  void set(const JsonPath& path, const Json& value);
  void erase(const JsonPath& path);
  void rename(const JsonPath& path, const std::string& key);
  // These two keep the comments within a list's item.
  void copy_to_next(const JsonPath& path);
  void swap_with_next(const JsonPath& path);

 private:
  struct Span;
  class Scanner;

  [[nodiscard]] Span span_of(const JsonPath& path) const;
  void insert(const JsonPath& container, std::size_t place, const std::string& written);
  void set_items(const JsonPath& path, std::vector<Json> before, const std::vector<Json>& after);
  void take(std::string text);

  std::string text_;
  std::string source_;
  Json json_;
};

// Null if there is none.
const Json* value_at(const Json& json, const JsonPath& path);
// A text without its quotes; anything else as JSON.
std::string as_typed(const Json& value);

}  // namespace kindred
