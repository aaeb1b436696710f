#include "runtime/report/charts/chart_layout.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

// Layout knows no font, so it allows generously for each character. From U+3000 on they are mostly full-width.
double width_of_byte(unsigned char byte) {
  if (byte >= 0x80 && byte < 0xC0) return 0;
  if (byte >= 0xE3) return label_size;
  return label_size * (byte >= 'A' && byte <= 'Z' ? 0.72 : 0.6);
}

double widest_of(std::span<const std::string> texts) {
  double widest = 0;
  for (const std::string& text : texts) widest = std::max(widest, width_of(text));
  return widest;
}

}  // namespace

double width_of(std::string_view text) {
  double width = 0;
  for (const char byte : text) width += width_of_byte(byte);
  return width;
}

std::string shortened(std::string text, double room) {
  std::ranges::replace(text, '\n', ' ');
  if (width_of(text) <= room) return text;
  double width = label_size;
  const auto cut = std::ranges::find_if(text, [&](char byte) { return (width += width_of_byte(byte)) > room; });
  return std::string(text.begin(), cut) + "…";
}

void add_rule(Drawing& chart, Point from, Point to, Colour colour, double width) {
  chart.marks.emplace_back(Line{{from, to}, colour, width});
}

void add_label(Drawing& chart, Point at, std::string text, Anchor anchor, Colour colour) {
  chart.marks.emplace_back(Annotation{at, std::move(text), anchor, colour});
}

double share_y(double share) { return bottom - share * (bottom - top); }
double slot_width(std::size_t slots) { return (right - share_axis) / static_cast<double>(slots); }
double slot_x(std::size_t slot, std::size_t slots) { return share_axis + slot_width(slots) * (slot + 0.5); }

void add_slot_labels(Drawing& chart, std::span<const std::string> labels, const std::string& title) {
  const auto every = static_cast<std::size_t>(std::ceil((widest_of(labels) + 3) / slot_width(labels.size())));
  for (std::size_t i = 0; i < labels.size(); i += every) {
    if (!labels[i].empty()) add_label(chart, {slot_x(i, labels.size()), bottom + 13}, labels[i], Anchor::middle);
  }
  add_label(chart, {(share_axis + right) / 2, bottom + 33}, title, Anchor::middle);
}

void add_dashes(Drawing& chart, double y) {
  for (int dash = 0; share_axis + 8 * dash + 4 <= right; ++dash)
    add_rule(chart, {share_axis + 8 * dash, y}, {share_axis + 8 * dash + 4, y}, colours::muted);
}

Drawing share_axes(std::span<const std::string> labels, const std::string& title, std::optional<double> chance) {
  Drawing chart{chart_width, plot_height};
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    const double y = share_y(share);
    if (share != chance) add_rule(chart, {share_axis, y}, {right, y}, share == 0 ? colours::muted : colours::rule);
    add_label(chart, {share_axis - 6, y}, percent(share), Anchor::end);
  }
  if (chance) add_dashes(chart, share_y(*chance));
  add_slot_labels(chart, labels, title);
  return chart;
}

double add_column(Drawing& chart, double x, double half_width, double share, Colour colour, double sliver) {
  const double y = std::min(share_y(share), bottom - sliver);
  chart.marks.emplace_back(Box{{x - half_width, y}, {x + half_width, bottom}, colour});
  return y;
}

double column_half_width(std::size_t slots) { return std::min(slot_width(slots) * 0.36, 28.0); }
double names_width(std::span<const std::string> names) { return std::min(widest_of(names), most_for_names); }

double tick_step(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 6)));
  for (const double multiple : {1, 2, 5}) {
    if (span / (multiple * power) <= 6) return multiple * power;
  }
  return 10 * power;
}

void add_marker(Drawing& chart, Point at, std::size_t series, double radius, Colour colour) {
  static const std::array<std::vector<Point>, 6> outlines{{
      {{0, -1.2}, {1.1, 0.9}, {-1.1, 0.9}, {0, -1.2}},
      {{-1, -1}, {1, 1}, {0, 0}, {1, -1}, {-1, 1}},
      {{0, -1.3}, {1.3, 0}, {0, 1.3}, {-1.3, 0}, {0, -1.3}},
      {{0, 1.2}, {1.1, -0.9}, {-1.1, -0.9}, {0, 1.2}},
      {{-1.3, 0}, {1.3, 0}, {0, 0}, {0, -1.3}, {0, 1.3}},
      {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}},
  }};
  if (series == 0) {
    chart.marks.emplace_back(Dot{at, radius, colour});
  } else if (series == 1) {
    chart.marks.emplace_back(Box{{at.x - radius, at.y - radius}, {at.x + radius, at.y + radius}, colour});
  } else {
    Line outline{outlines.at((series - 2) % outlines.size()), colour, 1.4};
    for (Point& point : outline.points) point = {at.x + point.x * radius, at.y + point.y * radius};
    chart.marks.emplace_back(std::move(outline));
  }
}

void add_legend(Drawing& chart, std::span<const Datum> parts, LegendKeys keys) {
  double x = 0;
  std::size_t series = 0;
  for (const Datum& part : parts) {
    const std::string name = shortened(part.label, chart_width - 16);
    if (x > 0 && x + 14 + width_of(name) > chart_width) {
      x = 0;
      chart.height += 18;
    }
    if (keys == LegendKeys::markers) {
      add_marker(chart, {x + 6, chart.height + 9}, series++, 4, part.colour);
    } else if (keys == LegendKeys::lines) {
      add_rule(chart, {x, chart.height + 9}, {x + 11, chart.height + 9}, part.colour, 3);
    } else {
      chart.marks.emplace_back(Box{{x, chart.height + 4}, {x + 10, chart.height + 14}, part.colour});
    }
    add_label(chart, {x + 14, chart.height + 9}, name, Anchor::start);
    x += 20 + width_of(name);
  }
  chart.height += 22;
}

}  // namespace kindred::report
