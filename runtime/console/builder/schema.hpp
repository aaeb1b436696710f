#pragma once

#include "runtime/common/json.hpp"

namespace kindred::console {

// The forms that a value can take. A new value gets the first that its schema allows.
enum class Shape { text, number, group, list, yes_or_no };
Shape shape_of(const Json& value);

// What a JSON schema says of one value. It points into the schema.
class Schema {
 public:
  explicit Schema(const Json& whole) : Schema(whole, &whole) {}

  [[nodiscard]] std::string description() const;
  [[nodiscard]] std::string default_text() const;
  [[nodiscard]] std::vector<Shape> shapes() const;
  [[nodiscard]] bool allows(Shape shape) const;
  [[nodiscard]] std::vector<std::string> choices() const;  // if nothing else is allowed
  [[nodiscard]] std::vector<std::string> examples() const;

  // Of a group. If it has no keys, its members are named by the user.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] bool requires_key(const std::string& key) const;
  [[nodiscard]] Schema member(const std::string& key) const;
  [[nodiscard]] Schema item() const;  // of a list

  // The least that can be added: the default, or an empty value with whatever it must hold.
  [[nodiscard]] Json starter() const;
  [[nodiscard]] Json starter(Shape shape) const;
  // What is wrong with a single value, as far as the schema can tell. Empty if nothing is.
  [[nodiscard]] std::string objection(const Json& value) const;

 private:
  Schema(const Json& whole, const Json* own);
  [[nodiscard]] const Json* find(std::string_view keyword) const;
  [[nodiscard]] bool has_type(std::string_view type) const;

  const Json* whole_;
  std::vector<const Json*> parts_;  // its own, then those that it refers to; none if anything goes
};

}  // namespace kindred::console
