#include "runtime/report/charts/group_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runtime/common/csv.hpp"
#include "runtime/report/charts/chart_layout.hpp"

namespace kindred::report {
namespace {

void record_means(Drawing& chart, std::span<const GroupMean> means) {
  chart.data = {{"label", "mean", "se", "n"}};
  for (const auto& [label, mean, colour] : means) {
    chart.data.push_back({label, number_cell(mean.value), number_cell(mean.error), std::to_string(mean.count)});
  }
}

}  // namespace

Drawing mean_columns(std::span<const GroupMean> means, const std::string& axis_title, std::optional<double> chance) {
  Drawing chart = share_axes(labels_of(means), axis_title, chance);
  const double half = column_half_width(means.size());
  for (std::size_t i = 0; i < means.size(); ++i) {
    const SampleMean& mean = means[i].mean;
    const double x = slot_x(i, means.size());
    add_column(chart, x, half, mean.value, means[i].colour);
    if (!mean.error) continue;
    const double low = share_y(std::max(0.0, mean.value - *mean.error));
    const double high = share_y(std::min(1.0, mean.value + *mean.error));
    add_rule(chart, {x, low}, {x, high}, colours::ink, 1.5);
    for (const double end : {low, high}) add_rule(chart, {x - half / 4, end}, {x + half / 4, end}, colours::ink, 1.5);
  }
  record_means(chart, means);
  return chart;
}

Drawing mean_rows(std::span<const GroupMean> means, const std::string& axis_title) {
  constexpr double row_height = 22;
  const double names = names_width(labels_of(means));
  double low = 0;
  double high = 0.05;
  for (const auto& [label, mean, colour] : means) {
    low = std::min(low, mean.value - mean.error.value_or(0));
    high = std::max(high, mean.value + mean.error.value_or(0));
  }
  const double step = tick_step((high - low) * 1.3);
  const auto first = std::lround(std::floor(low / step));
  const auto last = std::lround(std::ceil(high / step));
  const auto x_of = [&](double value) {
    return std::lerp(names + 16, right - 10, (value / step - first) / (last - first));
  };
  const double foot = 6 + row_height * means.size();
  Drawing chart{chart_width, foot + 42};
  for (long tick = first; tick <= last; ++tick) {
    const double x = x_of(tick * step);
    add_rule(chart, {x, 4}, {x, foot}, tick == 0 ? colours::muted : colours::rule);
    add_label(chart, {x, foot + 12}, fmt::format("{:.5g}", tick * step), Anchor::middle);
  }
  add_label(chart, {right, foot + 31}, shortened(axis_title, right), Anchor::end);
  double y = 6 + row_height / 2;
  for (const auto& [label, mean, colour] : means) {
    add_label(chart, {names, y}, shortened(label, most_for_names), Anchor::end, colours::ink);
    if (mean.error)
      add_rule(chart, {x_of(mean.value - *mean.error), y}, {x_of(mean.value + *mean.error), y}, colour, 2);
    chart.marks.emplace_back(Dot{{x_of(mean.value), y}, 4, colour});
    y += row_height;
  }
  record_means(chart, means);
  return chart;
}

Drawing scatter(std::span<const Cloud> clouds, const std::string& x_title, const std::string& y_title,
                const std::array<std::string, 2>& columns) {
  constexpr double side = right - 8 - share_axis;
  constexpr double foot = top + 6 + side;
  double highest = 0.01;
  for (const Cloud& cloud : clouds) {
    for (const auto& [name, point] : cloud.points) highest = std::max({highest, point.x, point.y});
  }
  const double step = tick_step(highest);
  const auto ticks = std::lround(std::ceil(highest / step));
  const double end = ticks * step;
  const auto at = [&](double x, double y) { return Point{share_axis + x / end * side, foot - y / end * side}; };
  Drawing chart{chart_width, foot + 44};
  for (long tick = 0; tick <= ticks; ++tick) {
    const double value = tick * step;
    const Colour colour = tick == 0 ? colours::muted : colours::rule;
    add_rule(chart, at(0, value), at(end, value), colour);
    add_rule(chart, at(value, 0), at(value, end), colour);
    add_label(chart, {share_axis - 6, at(0, value).y}, fmt::format("{:.5g}", value), Anchor::end);
    add_label(chart, {at(value, 0).x, foot + 13}, fmt::format("{:.5g}", value), Anchor::middle);
  }
  add_rule(chart, at(0, 0), at(end, end), colours::muted);
  add_label(chart, {0, 10}, shortened("↑ " + y_title, right), Anchor::start);
  add_label(chart, {share_axis + side / 2, foot + 33}, shortened(x_title, side), Anchor::middle);
  chart.data = {{columns[0], columns[1], x_title, y_title}};
  std::vector<Datum> legend;
  legend.reserve(clouds.size());
  for (const Cloud& cloud : clouds) {
    for (const auto& [name, point] : cloud.points) {
      add_marker(chart, at(point.x, point.y), legend.size(), 2.8, cloud.colour);
      chart.data.push_back({name, cloud.name, number_cell(point.x), number_cell(point.y)});
    }
    legend.push_back({cloud.name, {}, cloud.colour});
  }
  add_legend(chart, legend, LegendKeys::markers);
  return chart;
}

}  // namespace kindred::report
