#include "runtime/report/charts/charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/common/csv.hpp"
#include "runtime/report/charts/chart_layout.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

Colour readable_on(Colour fill) {
  const double brightness = 0.3 * (fill >> 16U) + 0.59 * (fill >> 8U & 0xFFU) + 0.11 * (fill & 0xFFU);
  return brightness > 135 ? colours::ink : colours::paper;
}

double total_of(const Stack& stack) {
  double total = 0;
  for (const Datum& part : stack.parts) total += *part.value;
  return total;
}

void record_stacks(Drawing& chart, std::span<const Stack> stacks) {
  chart.data = {{"group", "label", "count"}};
  for (const Stack& stack : stacks) {
    for (const Datum& part : stack.parts) chart.data.push_back({stack.label, part.label, number_cell(part.value)});
  }
}

// Draws the grid of an axis that spans the series, and gives the values at its foot and its top.
std::pair<double, double> add_value_axis(Drawing& chart, std::span<const Series> series, std::optional<double> chance) {
  double lowest = chance ? 0.9 * *chance : HUGE_VAL;
  double highest = chance.value_or(0);
  for (const Series& one : series) {
    for (const auto& point : one.points) {
      if (!point) continue;
      lowest = std::min(lowest, point->value - point->error);
      highest = std::max(highest, point->value + point->error);
    }
  }
  lowest = std::clamp(lowest, 0.0, 0.9 * highest);  // so that rounding noise never fills the chart
  highest = std::max(highest, 0.01);
  const double step = tick_step(highest - lowest);
  const double foot = std::floor(lowest / step) * step;
  const auto ticks = std::lround(std::ceil((highest - foot) / step));
  for (long tick = 0; tick <= ticks; ++tick) {
    const double y = share_y(static_cast<double>(tick) / ticks);
    add_rule(chart, {share_axis, y}, {right, y}, tick == 0 ? colours::muted : colours::rule);
    add_label(chart, {share_axis - 6, y}, fmt::format("{:.5g}", foot + tick * step), Anchor::end);
  }
  return {foot, foot + ticks * step};
}

// A horizontal axis that spans a histogram and an observed value.
struct DistributionAxis {
  static constexpr double left = 6;
  double low;
  double high;

  DistributionAxis(const Histogram& values, double observed)
      : low(std::min(values.low, observed)), high(std::max(values.high, observed)) {
    const double margin = high - low > 1e-4 ? (high - low) * 0.05 : 0.5;
    low -= margin;
    high += margin;
  }

  [[nodiscard]] double x_of(double value) const { return left + (value - low) / (high - low) * (right - left); }

  // Bars grow from `base` by up to `reach`.
  void add_bars(Drawing& chart, const Histogram& values, double base, double reach, Colour colour) const {
    const double tallest = std::max<double>(1, std::ranges::max(values.counts));
    const double bin = (values.high - values.low) / static_cast<double>(values.counts.size());
    for (std::size_t i = 0; i < values.counts.size(); ++i) {
      if (values.counts[i] == 0) continue;
      const double from = x_of(values.low + bin * i);
      const double to = std::max(x_of(values.low + bin * (i + 1)) + 0.4, from + 1.5);  // overlap hides the seams
      const double height = std::max(1.5, values.counts[i] / tallest * reach);
      chart.marks.emplace_back(Box{{from, base - height}, {to, base}, colour});
    }
  }

  void add_scale_and_flag(Drawing& chart, const Datum& observed, const std::string& low_end,
                          const std::string& high_end) const {
    add_rule(chart, {left, bottom}, {right, bottom}, colours::muted);
    const double step = tick_step(high - low);
    for (auto tick = std::llround(std::ceil(low / step)); tick * step <= high; ++tick) {
      const double x = x_of(tick * step);
      const std::string text = fmt::format("{:.6g}", tick * step);
      add_rule(chart, {x, bottom}, {x, bottom + 4}, colours::muted);
      const double half = width_of(text) / 2;
      add_label(chart, {std::clamp(x, half, chart_width - half), bottom + 14}, text, Anchor::middle);
    }
    add_label(chart, {left, bottom + 33}, shortened(low_end, chart_width / 2 - 10), Anchor::start);
    add_label(chart, {right, bottom + 33}, shortened(high_end, chart_width / 2 - 10), Anchor::end);

    const double x = x_of(*observed.value);
    const bool on_left = x < chart_width / 2;
    add_rule(chart, {x, top - 8}, {x, bottom}, observed.colour, 2);
    chart.marks.emplace_back(Dot{{x, top - 8}, 4, observed.colour});
    add_label(chart, {on_left ? x + 9 : x - 9, top - 8}, observed.label, on_left ? Anchor::start : Anchor::end,
              colours::ink);
  }
};

}  // namespace

Colour series_colour(std::size_t index) {
  using namespace colours;
  constexpr std::array series{blue, vermilion, green, purple, sky, orange, indigo, olive};
  return series.at(index % series.size());
}

Colour label_colour(const std::string& label, std::size_t place) {
  if (label == chance_label) return colours::grey;
  if (label == comparable_label) return colours::slate;
  return series_colour(place);
}

std::vector<Datum> label_keys(std::span<const std::string> labels) {
  std::vector<Datum> keys;
  keys.reserve(labels.size());
  for (const std::string& label : labels) keys.push_back({label, 0, label_colour(label, keys.size())});
  return keys;
}

std::optional<SeriesPoint> mean_point(std::span<const double> values) {
  const std::optional<SampleMean> mean = sample_mean(values);
  return mean ? std::optional(SeriesPoint{mean->value, mean->error.value_or(0)}) : std::nullopt;
}

Drawing share_line(std::span<const Datum> data, const std::string& axis_title, std::optional<double> chance) {
  Drawing chart = share_axes(labels_of(data), axis_title, chance);
  Line line{.colour = data.front().colour, .width = 2};
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (!data[i].value) continue;
    line.points.push_back({slot_x(i, data.size()), share_y(*data[i].value)});
    chart.marks.emplace_back(Dot{line.points.back(), std::min(3.5, slot_width(data.size()) / 3), data[i].colour});
  }
  chart.marks.emplace_back(std::move(line));
  return chart;
}

Drawing share_columns(std::span<const Datum> data, const std::string& axis_title, std::optional<double> chance) {
  Drawing chart = share_axes(labels_of(data), axis_title, chance);

  for (std::size_t i = 0; i < data.size(); ++i) {
    if (!data[i].value) continue;
    const double x = slot_x(i, data.size());
    const double y = add_column(chart, x, column_half_width(data.size()), *data[i].value, data[i].colour);
    if (slot_width(data.size()) < width_of("100%") + 4) continue;
    // Blank the grid behind the figure.
    chart.marks.emplace_back(Box{{x - 16, y - 15}, {x + 16, y - 2}, colours::paper});
    add_label(chart, {x, y - 9}, percent(*data[i].value), Anchor::middle, colours::ink);
  }
  return chart;
}

Drawing share_rows(std::span<const Datum> data) {
  constexpr double row_height = 20;
  const double names = names_width(labels_of(data));
  const double left = names + 8;
  const double full = right - 34;
  Drawing chart{chart_width, 6};
  chart.data = {{"label", "share", "low", "high"}};
  for (const Datum& datum : data) {
    const double y = chart.height + row_height / 2;
    const double share = datum.value.value_or(0);
    add_label(chart, {names, y}, shortened(datum.label, most_for_names), Anchor::end, colours::ink);
    chart.marks.emplace_back(Box{{left, y - 6}, {full, y + 6}, colours::track});
    chart.marks.emplace_back(Box{{left, y - 6}, {left + share * (full - left), y + 6}, datum.colour});
    chart.data.push_back({datum.label, number_cell(datum.value), datum.interval ? number_cell(datum.interval->low) : "",
                          datum.interval ? number_cell(datum.interval->high) : ""});
    if (datum.interval) {
      const double from = std::lerp(left, full, datum.interval->low);
      const double to = std::lerp(left, full, datum.interval->high);
      add_rule(chart, {from, y}, {to, y}, colours::ink, 1.5);
      for (const double x : {from, to}) add_rule(chart, {x, y - 4}, {x, y + 4}, colours::ink, 1.5);
    }
    add_label(chart, {right, y}, percent(share), Anchor::end);
    chart.height += row_height;
  }
  chart.height += 6;
  return chart;
}

Drawing null_distribution(const Histogram& shuffled, const Datum& observed, const std::string& low_end,
                          const std::string& high_end) {
  const DistributionAxis axis(shuffled, *observed.value);
  Drawing chart{chart_width, plot_height};
  axis.add_bars(chart, shuffled, bottom, bottom - top - 8, colours::grey);
  axis.add_scale_and_flag(chart, observed, low_end, high_end);
  return chart;
}

Drawing stacked_counts(std::span<const Stack> stacks) {
  constexpr double bar_height = 24;
  Drawing chart{chart_width, 4};
  for (const Stack& stack : stacks) {
    add_label(chart, {0, chart.height + 9}, shortened(stack.label, chart_width), Anchor::start, colours::ink);
    const double y = chart.height + 19;
    const double total = total_of(stack);
    double x = 0;
    for (const Datum& part : stack.parts) {
      if (*part.value == 0) continue;
      const double width = *part.value / total * chart_width;
      chart.marks.emplace_back(Box{{x, y}, {x + std::max(width - 1, width / 2), y + bar_height}, part.colour});
      const std::string share = percent(*part.value / total);
      if (width > width_of(share) + 6) {
        add_label(chart, {x + width / 2, y + bar_height / 2}, share, Anchor::middle, readable_on(part.colour));
      }
      x += width;
    }
    chart.height = y + bar_height + 6;
  }
  add_legend(chart, stacks.front().parts);
  record_stacks(chart, stacks);
  return chart;
}

Drawing stacked_columns(std::span<const Stack> stacks, const std::string& axis_title) {
  Drawing chart = share_axes(labels_of(stacks), axis_title, std::nullopt);
  const double half = std::min(slot_width(stacks.size()) * 0.42, 28.0);
  for (std::size_t i = 0; i < stacks.size(); ++i) {
    const double x = slot_x(i, stacks.size());
    const double total = total_of(stacks[i]);
    double below = 0;
    for (const Datum& part : stacks[i].parts) {
      if (*part.value == 0) continue;
      const double base = share_y(below / total);
      below += *part.value;
      chart.marks.emplace_back(Box{{x - half, share_y(below / total)}, {x + half, base}, part.colour});
    }
  }
  add_legend(chart, stacks.front().parts);
  record_stacks(chart, stacks);
  return chart;
}

Drawing profile_chart(std::span<const ProfilePoint> points, const std::string& axis_title, Colour colour) {
  Drawing chart = share_axes(labels_of(points), axis_title, std::nullopt);
  const double slot = slot_width(points.size());
  const double split = share_axis + slot * std::ranges::count(points, true, &ProfilePoint::old);
  const bool any_old = points.front().old;
  const bool any_new = !points.back().old;
  if (any_old) add_label(chart, {share_axis, top - 13}, "Old", Anchor::start, colours::ink);
  if (any_new) add_label(chart, {right, top - 13}, "New", Anchor::end, colours::ink);
  const double half = std::min(slot * 0.4, 20.0);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!points[i].observed) continue;
    add_column(chart, slot_x(i, points.size()), half, *points[i].observed,
               points[i].old ? colours::grey : colours::rule, 2);
  }
  if (any_old && any_new) add_rule(chart, {split, top - 6}, {split, bottom}, colours::ink);
  for (std::size_t i = 0; i < points.size(); ++i) {
    chart.marks.emplace_back(
        Dot{{slot_x(i, points.size()), share_y(points[i].predicted)}, std::clamp(slot / 2, 1.5, 3.5), colour});
  }
  return chart;
}

Drawing series_lines(std::span<const Series> series, std::span<const std::string> labels, const std::string& axis_title,
                     std::optional<double> chance) {
  Drawing chart{chart_width, plot_height};
  const auto [foot, highest] = add_value_axis(chart, series, chance);
  if (chance) add_dashes(chart, share_y((*chance - foot) / (highest - foot)));
  add_slot_labels(chart, labels, axis_title);

  const double slot = slot_width(labels.size());
  const double dodge = std::min(2.0, slot / 2 / series.size());  // so that bars do not hide each other
  const auto y_of = [&](double value) { return share_y(std::max(0.0, value - foot) / (highest - foot)); };
  std::vector<Datum> legend;
  legend.reserve(series.size());
  chart.data = {{"series", axis_title, "mean", "se"}};
  for (const Series& one : series) {
    const double shift = dodge * (legend.size() - (series.size() - 1) / 2.0);
    Line line{.colour = one.colour, .width = 1.5};
    for (std::size_t i = 0; i < one.points.size(); ++i) {
      if (!one.points[i]) continue;
      const auto [value, error] = *one.points[i];
      const double x = slot_x(i, labels.size()) + shift;
      if (error > 0) add_rule(chart, {x, y_of(value - error)}, {x, y_of(value + error)}, one.colour);
      line.points.push_back({x, y_of(value)});
      add_marker(chart, line.points.back(), legend.size(), std::min(2.8, slot / 3), one.colour);
      chart.data.push_back({one.name, labels[i], number_cell(value), number_cell(error)});
    }
    chart.marks.emplace_back(std::move(line));
    legend.push_back({one.name, {}, one.colour});
  }
  add_legend(chart, legend, LegendKeys::markers);
  return chart;
}

Drawing share_lines(std::span<const Series> series, std::span<const std::string> labels, const std::string& axis_title,
                    std::optional<double> chance) {
  Drawing chart = share_axes(labels, axis_title, chance);
  std::vector<Datum> legend;
  chart.data = {{"series", axis_title, "value"}};
  for (const Series& one : series) {
    Line line{.colour = one.colour, .width = 1.5};
    for (std::size_t i = 0; i < one.points.size(); ++i) {
      if (!one.points[i]) continue;
      line.points.push_back({slot_x(i, labels.size()), share_y(one.points[i]->value)});
      chart.data.push_back({one.name, labels[i], number_cell(one.points[i]->value)});
    }
    if (!line.points.empty()) add_marker(chart, line.points.back(), legend.size(), 2.8, one.colour);
    chart.marks.emplace_back(std::move(line));
    legend.push_back({one.name, {}, one.colour});
  }
  add_legend(chart, legend, LegendKeys::markers);
  return chart;
}

}  // namespace kindred::report
