#include "runtime/drawing/svg/svg_forms.hpp"

#include <algorithm>
#include <array>

#include "runtime/common/text.hpp"
#include "runtime/drawing/svg/svg_values.hpp"

namespace kindred::svg {
namespace {

bool is_url(const std::string& value) { return id_in_url(value).has_value(); }
bool is_colour(const std::string& value) { return value == "currentcolor" || colour_of(value); }
bool is_paint(const std::string& value) { return is_colour(value) || is_url(value); }
bool is_share(const std::string& value) { return share_of(value).has_value(); }
bool is_length(const std::string& value) { return length_of(value, 1).has_value(); }
bool is_size(const std::string& value) { return length_of(value, 1) >= 0; }
bool is_sizes(const std::string& value) { return std::ranges::all_of(words_of(value), is_size); }
bool is_mitre_limit(const std::string& value) { return parse_number(value) >= 1; }

bool is_paint_order(const std::string& value) {
  return std::ranges::all_of(words_of(value),
                             [](const std::string& word) { return among(word, "fill stroke markers"); });
}

bool is_alignment(const std::string& value) {
  const std::vector<std::string> words = split(value, ' ');
  return among(words.at(0), "none xMinYMin xMidYMin xMaxYMin xMinYMid xMidYMid xMaxYMid xMinYMax xMidYMax xMaxYMax") &&
         (words.size() == 1 || (words.size() == 2 && among(words[1], "meet slice")));
}

bool has_attribute(const std::string& element, const std::string& name) {
  static const std::map<std::string, std::string_view> attributes{
      {"svg", "x y width height viewBox preserveAspectRatio"},
      {"g", "transform"},
      {"a", "transform href"},
      {"switch", "transform"},
      {"use", "transform href x y width height"},
      {"clipPath", "transform clipPathUnits"},
      {"path", "transform d"},
      {"rect", "transform x y width height rx ry"},
      {"circle", "transform cx cy r"},
      {"ellipse", "transform cx cy rx ry"},
      {"line", "transform x1 y1 x2 y2"},
      {"polyline", "transform points"},
      {"polygon", "transform points"},
      {"linearGradient", "href gradientUnits gradientTransform spreadMethod x1 y1 x2 y2"},
      {"radialGradient", "href gradientUnits gradientTransform spreadMethod cx cy r fx fy"},
      {"stop", "offset"}};
  // A browser passes over a place or a size on an element that has none, such as x on a group.
  const bool misplaced = element != "symbol" && among(name, "x y width height cx cy r rx ry");
  return misplaced || (attributes.contains(element) && among(name, attributes.at(element)));
}

bool is_attribute_value(const std::string& name, const std::string& value) {
  if (among(name, "x y cx cy fx fy x1 y1 x2 y2")) return is_length(value);
  if (among(name, "width height r rx ry")) return is_size(value);
  if (among(name, "transform gradientTransform")) return transform_of(value).has_value();
  if (among(name, "points viewBox")) return numbers_of(value).has_value();
  if (name == "offset") return is_share(value);
  if (name == "preserveAspectRatio") return is_alignment(value);
  if (name == "gradientUnits") return among(value, "userSpaceOnUse objectBoundingBox");
  if (name == "clipPathUnits") return value == "userSpaceOnUse";
  if (name == "spreadMethod") return value == "pad";
  return among(name, "d href");  // which are judged when they are followed
}

}  // namespace

bool is_drawn_element(const std::string& name) {
  return among(name, shape_elements) ||
         among(name, "svg g a switch defs style use symbol clipPath linearGradient radialGradient stop");
}

bool is_still_element(const std::string& name) {
  return is_drawn_element(name) || name.starts_with("fe") || name.starts_with("flow") || name.starts_with("font") ||
         among(name, "text tspan textPath glyph missing-glyph hkern image pattern mask marker filter foreignObject");
}

bool changes_nothing(std::string_view name) {
  constexpr std::array<std::string_view, 10> families{"data-",  "aria-",  "font",   "text-",     "-inkscape-",
                                                      "shape-", "solid-", "flood-", "inkscape-", "--"};
  return std::ranges::any_of(families, [&](std::string_view family) { return name.starts_with(family); }) ||
         among(name,
               "id class style xmlns version baseProfile role lang name label title tabindex focusable target "
               "zoomAndPan contentScriptType contentStyleType cursor pointer-events user-select enable-background "
               "isolation image-rendering color-rendering color-interpolation-filters lighting-color line-height "
               "letter-spacing word-spacing white-space writing-mode direction unicode-bidi baseline-shift "
               "dominant-baseline alignment-baseline block-progression inline-size vertical-align");
}

const std::map<std::string, Property>& properties() {
  static const std::map<std::string, Property> all{{"color", {"black", true, "", is_colour}},
                                                   {"fill", {"black", true, "none", is_paint}},
                                                   {"fill-opacity", {"1", true, "", is_share}},
                                                   {"fill-rule", {"nonzero", true, "evenodd"}},
                                                   {"stroke", {"none", true, "", is_paint}},
                                                   {"stroke-opacity", {"1", true, "", is_share}},
                                                   {"stroke-width", {"1", true, "", is_size}},
                                                   {"stroke-linecap", {"butt", true, "round square"}},
                                                   {"stroke-linejoin", {"miter", true, "round bevel"}},
                                                   {"stroke-miterlimit", {"4", true, "", is_mitre_limit}},
                                                   {"stroke-dasharray", {"none", true, "", is_sizes}},
                                                   {"stroke-dashoffset", {"0", true, "", is_length}},
                                                   {"paint-order", {"normal", true, "", is_paint_order}},
                                                   {"visibility", {"visible", true, "hidden collapse"}},
                                                   {"clip-rule", {"nonzero", true, "evenodd"}},
                                                   {"clip-path", {"none", false, "", is_url}},
                                                   {"display", {"inline", false, "none block inline-block"}},
                                                   {"opacity", {"1", false, "", is_share}},
                                                   {"overflow", {"hidden", false, "visible auto scroll"}},
                                                   {"stop-color", {"black", false, "", is_colour}},
                                                   {"stop-opacity", {"1", false, "", is_share}},
                                                   // Editors write these even when they are switched off.
                                                   {"background", {"none", false, "transparent"}},
                                                   {"background-color", {"transparent"}},
                                                   {"color-interpolation", {"srgb", false, "auto"}},
                                                   {"filter", {"none"}},
                                                   {"marker", {"none"}},
                                                   {"marker-start", {"none"}},
                                                   {"marker-mid", {"none"}},
                                                   {"marker-end", {"none"}},
                                                   {"mask", {"none"}},
                                                   {"mix-blend-mode", {"normal"}},
                                                   {"vector-effect", {"none"}}};
  return all;
}

std::string_view remedy_for(const std::string& element) {
  if (among(element, "text flowRoot")) return "Convert the text to paths";
  if (among(element, "svg symbol")) return "Make it a group";
  if (element == "image") return "Make the embedded picture a layer of its own";
  if (element == "pattern") return "Use a colour or a gradient";
  return "Remove it";
}

std::optional<std::string> remedy_for(const std::string& element, const std::string& name, const std::string& value) {
  if (const auto found = properties().find(name); found != properties().end()) {
    const auto& [initial, inherited, keywords, accepts] = found->second;
    if (value == initial || among(value, keywords) || (accepts != nullptr && accepts(value))) return std::nullopt;
    if (accepts == is_colour || accepts == is_paint) return "Write the colour as #rrggbb";
    if (accepts != nullptr && accepts != is_url && accepts != is_paint_order) return "Write it in plain numbers";
  } else if (has_attribute(element, name)) {
    if (is_attribute_value(name, value)) return std::nullopt;
    if (!among(name, "preserveAspectRatio gradientUnits clipPathUnits spreadMethod"))
      return "Write it in plain numbers";
  }
  return "Get the same look without it";
}

}  // namespace kindred::svg
