#include "runtime/drawing/svg/svg_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace kindred::svg {
namespace {

// Lengths, in pages.
constexpr double unseen = 0.001;
constexpr double speck_length = 0.0003;  // which the renderer still tells from none
constexpr double farthest = 500;         // beyond it, the renderer's whole numbers overflow
constexpr double most_dashes = 20'000;

struct Shape {
  std::string tag;  // for the renderer: its name and the attributes that place it
  std::vector<Line> lines;
};

std::string path_tag(const std::string& path) { return fmt::format("path d='{}'", path); }

// An ellipse is a box whose corners are as round as can be, and its dashes start on the right.
std::vector<Line> rounded_box(Point corner, Point size, Point radii, bool from_right) {
  const double rx = std::min(radii.real(), size.real() / 2);
  const double ry = std::min(radii.imag(), size.imag() / 2);
  const Point start = corner + (from_right ? Point(size.real(), ry) : Point(rx, 0));
  const std::string top = fmt::format("h{2}a{0} {1} 0 0 1 {0} {1}", rx, ry, size.real() - 2 * rx);
  const std::string rest =
      fmt::format("v{3}a{0} {1} 0 0 1 -{0} {1}h-{2}a{0} {1} 0 0 1 -{0} -{1}v-{3}a{0} {1} 0 0 1 {0} -{1}", rx, ry,
                  size.real() - 2 * rx, size.imag() - 2 * ry);
  return outline_of(fmt::format("M{} {}{}z", start.real(), start.imag(), from_right ? rest + top : top + rest))
      .value_or(Outline())
      .lines;
}

std::string path_in(const Page& page, const std::string& name, Settings settings) {
  if (name == "path") return settings["d"] == "none" ? "" : settings["d"];
  if (name == "line") {
    return fmt::format("M{} {} {} {}", page.length(settings, "x1"), page.length(settings, "y1"),
                       page.length(settings, "x2"), page.length(settings, "y2"));
  }
  return settings.contains("points") ? "M" + settings["points"] + (name == "polygon" ? "z" : "") : "";
}

Shape shape_of(const Page& page, Element element, const Settings& settings) {
  const std::string name = name_of(element);
  if (!among(name, "rect circle ellipse")) {
    std::optional<Outline> outline = outline_of(path_in(page, name, settings));
    if (!outline)
      page.document.cannot_draw(element, fmt::format("this <{}>", name), "Correct the mistake in its points");
    return {path_tag(outline->path), std::move(outline->lines)};
  }
  const auto length = [&](const char* attribute) { return page.length(settings, attribute); };
  const double rx = name == "circle" ? length("r") : length(settings.contains("rx") ? "rx" : "ry");
  const double ry = name == "circle" ? length("r") : length(settings.contains("ry") ? "ry" : "rx");
  const Point radii = rx * ry > 0 ? Point(rx, ry) : Point();
  if (name == "rect") {
    if (length("width") * length("height") == 0) return {};
    return {fmt::format("rect x='{}' y='{}' width='{}' height='{}' rx='{}' ry='{}'", length("x"), length("y"),
                        length("width"), length("height"), rx, ry),
            rounded_box({length("x"), length("y")}, {length("width"), length("height")}, radii, false)};
  }
  if (radii == Point()) return {};
  return {fmt::format("ellipse cx='{}' cy='{}' rx='{}' ry='{}'", length("cx"), length("cy"), rx, ry),
          rounded_box(Point(length("cx"), length("cy")) - radii, 2.0 * radii, radii, true)};
}

// Whether a bent line is lost within its own stroke, where the renderer leaves holes. Round caps cover them.
bool is_swamped(const Line& line, const Page& page, const Settings& settings) {
  const bool bent = length_along(line) > 1.1 * std::abs(line.points.back() - line.points.front());
  return bent && (line.closed || settings.at("stroke-linecap") != "round") &&
         std::abs(box_around({line}).size) < page.length(settings, "stroke-width");
}

// The renderer misplaces dashes, leaves out dots, and joins the ends of an open line that meet. So those are cut here.
Shape stroked_shape(const Page& page, Element element, const Settings& settings, const Shape& shape, double speck) {
  std::vector<double> pattern;
  for (const std::string& word : words_of(settings.at("stroke-dasharray"))) {
    pattern.push_back(length_of(word, page.diagonal()).value_or(0));
  }
  const double period = std::reduce(pattern.begin(), pattern.end());
  const std::string& cap = settings.at("stroke-linecap");
  const bool round = cap == "round" && settings.at("stroke-linejoin") == "round";
  std::vector<Line> lines;
  bool changed = false;
  for (const Line& line : shape.lines) {
    const double length = length_along(line);
    const Point start = line.points.front();
    std::vector<Line> pieces;
    if (length < speck) {
      if (cap != "butt") pieces = {{{start, start + speck}}};
    } else if (name_of(element) != "circle" && is_swamped(line, page, settings)) {
      page.document.cannot_draw(element, "a stroke that is wider than its shape", "Convert the stroke to a path");
    } else if (period > 0) {
      if (length / period > most_dashes) page.document.cannot_draw(element, "so many dashes", "Make them longer");
      pieces = dashes_of(line, pattern, page.length(settings, "stroke-dashoffset"), speck);
    } else if (!line.closed && !round && std::abs(line.points.back() - start) < speck) {
      pieces = dashes_of(line, {length - speck, length}, 0, speck);
    } else {
      lines.push_back(line);
      continue;
    }
    lines.insert(lines.end(), pieces.begin(), pieces.end());
    changed = true;
  }
  return changed ? Shape{path_tag(path_of(lines)), lines} : shape;
}

}  // namespace

std::vector<std::string> marks_of(const Page& page, Element element, const Settings& settings, const Axes& axes) {
  const Shape shape = shape_of(page, element, settings);
  if (shape.lines.empty() || axes.scale() == axes.distortion()) return {};
  const Box box = box_around(shape.lines);
  const double page_side = page.diagonal() / axes.scale();
  if (std::abs(box.size) > farthest * page_side) {
    page.document.cannot_draw(element, "a shape so much larger than the page", "Make it smaller");
  }

  std::vector<std::string> marks;
  const Paint fill = paint_of(page, element, settings, "fill", box);
  if (!fill.attributes.empty() && name_of(element) != "line") {
    marks.push_back(
        fmt::format("{}<{} {} fill-rule='{}'/>", fill.gradient, shape.tag, fill.attributes, settings.at("fill-rule")));
  }
  const Paint stroke = paint_of(page, element, settings, "stroke", box);
  const double width = page.length(settings, "stroke-width");
  if (stroke.attributes.empty() || width == 0) return marks;
  // The renderer gives a stroke one width all the way round.
  if (width * axes.distortion() > unseen * page.diagonal()) {
    page.document.cannot_draw(element, "a stroke that is stretched or slanted", "Convert the stroke to a path");
  }
  const Shape stroked = stroked_shape(page, element, settings, shape, speck_length * page_side);
  const std::string& order = settings.at("paint-order");
  marks.insert(order.find("stroke") < order.find("fill") ? marks.begin() : marks.end(),
               fmt::format("{}<{} {} fill='none' stroke-width='{}' stroke-linecap='{}' stroke-linejoin='{}' "
                           "stroke-miterlimit='{}'/>",
                           stroke.gradient, stroked.tag, stroke.attributes, width, settings.at("stroke-linecap"),
                           settings.at("stroke-linejoin"), settings.at("stroke-miterlimit")));
  return marks;
}

}  // namespace kindred::svg
