#pragma once

#include <algorithm>
#include <string_view>

#include "runtime/report/charts/charts.hpp"

// The axes, text and legends that charts are built from.
namespace kindred::report {

inline constexpr double plot_height = 204;
inline constexpr double top = 22;
inline constexpr double bottom = plot_height - 44;
inline constexpr double right = chart_width - 6;
inline constexpr double share_axis = 40;

double width_of(std::string_view text);
std::string shortened(std::string text, double room);
void add_rule(Drawing& chart, Point from, Point to, Colour colour, double width = 1);
void add_label(Drawing& chart, Point at, std::string text, Anchor anchor, Colour colour = colours::muted);
// Each series has a shape as well as a colour, so that it can be followed in grey print.
void add_marker(Drawing& chart, Point at, std::size_t series, double radius, Colour colour);

double share_y(double share);
double slot_width(std::size_t slots);
double slot_x(std::size_t slot, std::size_t slots);
// Labels as many slots as there is room for.
void add_slot_labels(Drawing& chart, std::span<const std::string> labels, const std::string& title);
void add_dashes(Drawing& chart, double y);  // across the plot
Drawing share_axes(std::span<const std::string> labels, const std::string& title, std::optional<double> chance);
// From the foot of the plot. Gives its top: zero is a sliver, unlike no data.
double add_column(Drawing& chart, double x, double half_width, double share, Colour colour, double sliver = 1.5);
double column_half_width(std::size_t slots);
// 1, 2 or 5 times a power of ten, for three to six ticks.
double tick_step(double span);

enum class LegendKeys { swatches, markers, lines };
void add_legend(Drawing& chart, std::span<const Datum> parts, LegendKeys keys = LegendKeys::swatches);

// The room that the names of rows take.
inline constexpr double most_for_names = 150;
double names_width(std::span<const std::string> names);

template <class Labelled>
std::vector<std::string> labels_of(std::span<const Labelled> things) {
  std::vector<std::string> labels(things.size());
  std::ranges::transform(things, labels.begin(), &Labelled::label);
  return labels;
}

}  // namespace kindred::report
