#pragma once

#include "runtime/console/builder/schema.hpp"

// How values are typed into a form's fields.
namespace kindred::console {

enum class Control {
  fold,  // holds other fields
  tick,
  choice,
  line,     // a text or a number
  numbers,  // with commas between
  lines     // texts or paragraphs, one to a line
};
// `value` is null for one that is not there yet.
Control control_for(const Schema& schema, const Json* value);

std::string typed_text(const Json& value, Control control);
// Nothing while it cannot be read at all. A single value that is wrong is given as typed, so that its mistake shows.
std::optional<Json> typed_value(const std::string& typed, Control control, const Schema& schema, const Json* before);

}  // namespace kindred::console
