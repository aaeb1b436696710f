#include "runtime/console/builder/schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/common/json_text.hpp"
#include "runtime/common/text.hpp"

namespace kindred::console {
namespace {

std::vector<std::string> all_as_typed(const Json* list) {
  std::vector<std::string> texts;
  if (list != nullptr) std::ranges::transform(list->items(), std::back_inserter(texts), as_typed);
  return texts;
}

}  // namespace

Shape shape_of(const Json& value) {
  if (value.is_object()) return Shape::group;
  if (value.is_list()) return Shape::list;
  if (value.is_number()) return Shape::number;
  return value.is_boolean() ? Shape::yes_or_no : Shape::text;
}

Schema::Schema(const Json& whole, const Json* own) : whole_(&whole) {
  if (own != nullptr) parts_.push_back(own);
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    if (const Json* const link = parts_[i]->find("$ref"))
      parts_.push_back(value_at(whole, split(link->text().substr(2), '/')));
    if (const Json* const options = parts_[i]->find("anyOf")) {
      for (const Json& option : options->items()) parts_.push_back(&option);
    }
  }
}

const Json* Schema::find(std::string_view keyword) const {
  for (const Json* const part : parts_) {
    if (const Json* const value = part->find(keyword)) return value;
  }
  return nullptr;
}

bool Schema::has_type(std::string_view type) const {
  const Json* const types = find("type");
  if (types == nullptr) return false;
  return types->is_text() ? types->text() == type : std::ranges::count(types->items(), type, &Json::text) > 0;
}

std::string Schema::description() const { return find("description") != nullptr ? find("description")->text() : ""; }
std::string Schema::default_text() const { return find("default") != nullptr ? as_typed(*find("default")) : ""; }

bool Schema::allows(Shape shape) const {
  constexpr std::array types{"string", "number", "object", "array", "boolean"};  // by Shape
  return parts_.empty() || has_type(types.at(static_cast<std::size_t>(shape))) ||
         (shape == Shape::number && has_type("integer")) || (shape == Shape::text && find("enum") != nullptr);
}

std::vector<Shape> Schema::shapes() const {
  std::vector all{Shape::text, Shape::number, Shape::group, Shape::list, Shape::yes_or_no};
  std::erase_if(all, [this](Shape shape) { return !allows(shape); });
  return all;
}

std::vector<std::string> Schema::choices() const {
  return all_as_typed(find("type") == nullptr ? find("enum") : nullptr);
}

std::vector<std::string> Schema::examples() const { return all_as_typed(find("examples")); }

std::vector<std::string> Schema::keys() const {
  std::vector<std::string> names;
  if (const Json* const properties = find("properties"))
    std::ranges::transform(properties->members(), std::back_inserter(names), &Json::key);
  return names;
}

bool Schema::requires_key(const std::string& key) const {
  return std::ranges::count(all_as_typed(find("required")), key) > 0;
}

Schema Schema::member(const std::string& key) const {
  const Json* const properties = find("properties");
  if (properties == nullptr) {
    // A group may also change a list's items by their names.
    const Json* const each = find("additionalProperties");
    return {*whole_, each != nullptr && each->is_object() ? each : find("items")};
  }
  return {*whole_, properties->find(key)};
}

Schema Schema::item() const { return {*whole_, find("items")}; }

Json Schema::starter() const {
  for (const char* keyword : {"default", "enum", "examples"}) {
    if (const Json* const given = find(keyword)) return given->key() == "default" ? *given : given->items().front();
  }
  return starter(shapes().front());
}

Json Schema::starter(Shape shape) const {
  if (shape == Shape::text) return "";
  if (shape == Shape::yes_or_no) return true;
  if (shape == Shape::number) return find("minimum") != nullptr ? *find("minimum") : Json(0);
  Json value = shape == Shape::list ? Json::list() : Json::object();
  if (shape == Shape::group) {
    for (const std::string& key : all_as_typed(find("required"))) value.set(key, member(key).starter());
    return value;
  }
  const Json* const least = find("minItems");
  while (value.items().size() < (least != nullptr ? least->whole() : 1)) value.add(item().starter());
  return value;
}

std::string Schema::objection(const Json& value) const {
  if (value.is_null() || parts_.empty()) return "";
  if (!allows(shape_of(value))) return allows(Shape::number) ? "Type a number, such as 2 or 0.5." : "";
  const Json* const low = find("minimum");
  const Json* const high = find("maximum");
  if (!value.is_number() || low == nullptr || high == nullptr) return "";
  const bool whole = !has_type("number");
  const double number = value.number();
  if (number >= low->number() && number <= high->number() && (!whole || number == std::floor(number))) return "";
  return fmt::format("Type a {}number from {} to {}.", whole ? "whole " : "", low->compact(), high->compact());
}

}  // namespace kindred::console
