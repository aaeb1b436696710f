#include "runtime/report/charts/spread_charts.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/common/csv.hpp"
#include "runtime/report/charts/chart_layout.hpp"

namespace kindred::report {

Colour noise_colour(models::Noise noise) {
  return noise == models::Noise::none ? colours::slate : series_colour(static_cast<std::size_t>(noise) - 1);
}

Drawing spread_map(std::span<const models::Stimulus> items, std::span<const double> sds,
                   std::span<const std::string> numbers, std::span<const std::string> feature_names, Colour colour) {
  constexpr double foot = 214;
  constexpr double margin = 20;
  const double largest = std::min(16.0, 80 / std::sqrt(items.size()));
  const auto radius_of = [largest](double sd) { return largest * std::sqrt(std::min(sd, 0.6) / 0.5); };
  const auto place = [&](const models::Stimulus& item, std::size_t k) {
    const auto [low, high] = std::ranges::minmax(items, {}, [k](const models::Stimulus& other) { return other[k]; });
    return high[k] > low[k] ? (item[k] - low[k]) / (high[k] - low[k]) : 0.5;
  };
  Drawing chart{chart_width, foot + 58};
  chart.marks.emplace_back(Box{{0, top}, {chart_width, foot}, colours::track});
  add_label(chart, {0, 10}, shortened("↑ " + feature_names[1], chart_width), Anchor::start);
  add_label(chart, {chart_width, foot + 12}, shortened(feature_names[0] + " →", chart_width), Anchor::end);
  chart.data = {{"item", feature_names[0], feature_names[1], "sd"}};
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Point at{std::lerp(margin, chart_width - 2 * margin, place(items[i], 0)),
                   std::lerp(foot - margin, top + margin, place(items[i], 1))};
    const double radius = radius_of(sds[i]);
    chart.marks.emplace_back(Dot{at, std::max(radius, 1.0), radius > 1 ? colour : colours::grey});
    if (!numbers.empty()) add_label(chart, {at.x + std::max(radius, 1.0) + 3, at.y}, numbers[i], Anchor::start);
    chart.data.push_back(
        {std::to_string(i + 1), number_cell(items[i][0]), number_cell(items[i][1]), number_cell(sds[i])});
  }
  double x = 24;
  add_label(chart, {0, foot + 38}, "SD", Anchor::start);
  for (const double sd : {0.05, 0.2, 0.5}) {
    chart.marks.emplace_back(Dot{{x + radius_of(sd), foot + 38}, radius_of(sd), colours::grey});
    x += 2 * radius_of(sd) + 4;
    add_label(chart, {x, foot + 38}, fmt::format("{}", sd), Anchor::start);
    x += 38;
  }
  return chart;
}

}  // namespace kindred::report
