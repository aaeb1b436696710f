#include "runtime/console/builder/typed_values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/common/json_text.hpp"
#include "runtime/common/text.hpp"

namespace kindred::console {
namespace {

bool is_one_line(const Json& value) { return value.is_text() && value.text().find('\n') == std::string::npos; }

std::vector<std::string> filled_parts(const std::string& typed, char separator) {
  std::vector<std::string> parts = split(typed, separator);
  std::erase_if(parts, [](const std::string& part) { return trimmed(part).empty(); });
  return parts;
}

}  // namespace

Control control_for(const Schema& schema, const Json* value) {
  const Shape shape = value != nullptr ? shape_of(*value) : schema.shapes().front();
  if (shape == Shape::group) return Control::fold;
  if (shape == Shape::yes_or_no) return Control::tick;
  const bool takes_texts = schema.allows(Shape::list) && schema.item().shapes() == std::vector{Shape::text};
  if (shape != Shape::list) {
    if (!schema.choices().empty()) return Control::choice;
    return takes_texts && shape == Shape::text ? Control::lines : Control::line;
  }
  if (value == nullptr || value->items().empty()) {
    if (schema.item().shapes().front() == Shape::number) return Control::numbers;
    const bool was_emptied =
        value != nullptr && schema.item().allows(Shape::text) && !schema.item().allows(Shape::group);
    return takes_texts || was_emptied ? Control::lines : Control::fold;
  }
  if (std::ranges::all_of(value->items(), &Json::is_number)) return Control::numbers;
  // Where an item can be a group, as a page of instructions can, each needs a field of its own.
  const bool plain = !schema.item().allows(Shape::group) && std::ranges::all_of(value->items(), is_one_line);
  return plain ? Control::lines : Control::fold;
}

std::string typed_text(const Json& value, Control control) {
  if (value.is_null()) return "";
  if (!value.is_list()) return as_typed(value);
  std::vector<std::string> parts;
  for (const Json& item : value.items()) parts.push_back(typed_text(item, control));
  return fmt::to_string(fmt::join(parts, control == Control::numbers ? ", " : "\n"));
}

std::optional<Json> typed_value(const std::string& typed, Control control, const Schema& schema, const Json* before) {
  if (control == Control::numbers) {
    Json numbers = Json::list();
    for (const std::string& part : filled_parts(typed, ',')) {
      const std::optional<double> number = parse_number(trimmed(part));
      if (!number) return std::nullopt;
      numbers.add(*number);
    }
    return numbers;
  }
  if (control == Control::lines) {
    const std::vector<std::string> lines = filled_parts(typed, '\n');
    const bool was_list = before != nullptr && before->is_list();
    if (!schema.allows(Shape::text) || was_list) return Json(lines);
    if (before != nullptr && !is_one_line(*before))
      return Json(typed);  // it has line breaks of its own, and keeps them
    return lines.size() > 1 ? Json(lines) : Json(typed.substr(0, typed.find_last_not_of('\n') + 1));
  }
  // A code or a key's name is made of digits too.
  const bool may_be_text = schema.allows(Shape::text) && !schema.allows(Shape::yes_or_no) &&
                           (schema.allows(Shape::list) || !schema.examples().empty());
  const bool takes_number =
      schema.allows(Shape::number) && (!may_be_text || (before != nullptr && before->is_number()));
  const std::optional<double> number = takes_number ? parse_number(trimmed(typed)) : std::nullopt;
  if (takes_number && may_be_text && !number) return std::nullopt;
  return number ? Json(*number) : Json(typed);
}

}  // namespace kindred::console
