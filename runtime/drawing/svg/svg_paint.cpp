#include "runtime/drawing/svg/svg_paint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kindred::svg {
namespace {

constexpr std::string_view gradient_elements = "linearGradient radialGradient";
constexpr int most_links = 32;

// The colour that a property gives, with the opacity that another gives.
Colour colour_in(const Page& page, const Settings& settings, const std::string& name, const std::string& opacity) {
  const std::string& written = settings.at(settings.at(name) == "currentcolor" ? "color" : name);
  Colour colour = colour_of(written).value();
  if (written.starts_with(colour.hex) && page.recolour.contains(colour.hex)) colour.hex = page.recolour.at(colour.hex);
  colour.alpha *= share_of(settings.at(opacity)).value();
  return colour;
}

Paint plain_paint(const std::string& role, const Colour& colour) {
  return {.attributes = fmt::format("{0}='{1}' {0}-opacity='{2}'", role, colour.hex, colour.alpha)};
}

struct Gradient {
  std::string kind;
  Settings settings;
  std::vector<std::pair<double, Colour>> stops;
};

// A gradient takes whatever it lacks from the one that it links to.
Gradient gradient_at(const Page& page, Element element, int links = 0) {
  const Document& document = page.document;
  Gradient gradient{name_of(element), document.settings_of(element)};
  double offset = 0;
  for (const Element stop : elements_in(element)) {
    if (name_of(stop) != "stop") document.refuse_element(stop);
    const Settings settings = document.settings_of(stop, gradient.settings);
    if (settings.contains("offset")) offset = std::max(offset, share_of(settings.at("offset")).value());
    gradient.stops.emplace_back(offset, colour_in(page, settings, "stop-color", "stop-opacity"));
  }
  if (!gradient.settings.contains("href")) return gradient;
  if (links > most_links) document.cannot_draw(element, "a gradient that links to itself", "Remove the link");
  Gradient linked = gradient_at(page, document.linked(element, gradient.settings, gradient_elements), links + 1);
  gradient.settings.merge(linked.settings);
  if (gradient.stops.empty()) gradient.stops = linked.stops;
  return gradient;
}

// The attributes that place a gradient, or none if it has no extent.
std::string place_of(const Page& page, const Gradient& gradient, Element element) {
  Settings settings = gradient.settings;
  settings.merge(Settings{{"x2", "100%"}, {"cx", "50%"}, {"cy", "50%"}, {"r", "50%"}});
  settings.merge(Settings{{"fx", settings.at("cx")}, {"fy", settings.at("cy")}});
  const auto point = [&](const char* x, const char* y) {
    return Point(page.length(settings, x), page.length(settings, y));
  };
  if (gradient.kind == "linearGradient") {
    const Point from = point("x1", "y1");
    const Point to = point("x2", "y2");
    if (from == to) return {};
    return fmt::format("x1='{}' y1='{}' x2='{}' y2='{}'", from.real(), from.imag(), to.real(), to.imag());
  }
  const Point centre = point("cx", "cy");
  const double radius = page.length(settings, "r");
  if (radius == 0) return {};
  if (std::abs(point("fx", "fy") - centre) > radius / 200) {
    page.document.cannot_draw(element, "a gradient whose focus is off its centre", "Remove fx and fy");
  }
  return fmt::format("cx='{}' cy='{}' r='{}'", centre.real(), centre.imag(), radius);
}

}  // namespace

double Page::diagonal() const { return std::abs(size) / std::sqrt(2.0); }

double Page::length(const Settings& settings, const std::string& name) const {
  if (!settings.contains(name)) return 0;
  double whole = diagonal();
  if (among(name, "x cx fx rx x1 x2 width")) whole = size.real();
  if (among(name, "y cy fy ry y1 y2 height")) whole = size.imag();
  return length_of(settings.at(name), whole).value();
}

Paint paint_of(const Page& page, Element shape, const Settings& settings, const std::string& role, const Box& box) {
  if (settings.at(role) == "none") return {};
  const std::optional<std::string> id = id_in_url(settings.at(role));
  if (!id) return plain_paint(role, colour_in(page, settings, role, role + "-opacity"));

  const Element element = page.document.find(*id, gradient_elements, shape);
  Gradient gradient = gradient_at(page, element);
  const bool of_box = gradient.settings["gradientUnits"] != "userSpaceOnUse";
  if (gradient.stops.empty() || (of_box && box.size.real() * box.size.imag() == 0)) return {};
  std::string stops;
  for (auto& [offset, colour] : gradient.stops) {
    colour.alpha *= share_of(settings.at(role + "-opacity")).value();
    stops += fmt::format("<stop offset='{}' stop-color='{}' stop-opacity='{}'/>", offset, colour.hex, colour.alpha);
  }
  const std::string place =
      place_of({page.document, page.recolour, of_box ? Point(1, 1) : page.size}, gradient, element);
  if (place.empty() || gradient.stops.size() == 1) return plain_paint(role, gradient.stops.back().second);

  std::string transform = transform_of(gradient.settings["gradientTransform"]).value().text;
  if (of_box) {
    transform = fmt::format("matrix({} 0 0 {} {} {}) {}", box.size.real(), box.size.imag(), box.corner.real(),
                            box.corner.imag(), transform);
  }
  // The renderer takes the latest gradient that has the id.
  return {fmt::format("<{0} id='g' gradientUnits='userSpaceOnUse' gradientTransform='{1}' {2}>{3}</{0}>", gradient.kind,
                      transform, place, stops),
          role + "='url(#g)'"};
}

}  // namespace kindred::svg
