#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

// The lists of what Kindred accepts in SVG. Add to them only what has been seen to draw as a browser draws it.
namespace kindred::svg {

inline constexpr std::string_view shape_elements = "path rect circle ellipse line polyline polygon";

bool is_drawn_element(const std::string& name);
// Whether it can be in the file, if only unused or hidden. Scripts and animations act from anywhere.
bool is_still_element(const std::string& name);

// Of an attribute or a property: it is a label, or bears only on what is refused anyway, such as text.
bool changes_nothing(std::string_view name);

struct Property {
  std::string_view initial;
  bool inherited = false;
  std::string_view keywords;                      // that it accepts besides its initial value
  bool (*accepts)(const std::string&) = nullptr;  // its other values
};
const std::map<std::string, Property>& properties();

// What to do about an element that cannot be drawn.
std::string_view remedy_for(const std::string& element);
// Nothing if the element may have this attribute or property, with this value.
std::optional<std::string> remedy_for(const std::string& element, const std::string& name, const std::string& value);

}  // namespace kindred::svg
