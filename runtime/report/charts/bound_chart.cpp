#include "runtime/report/charts/bound_chart.hpp"

#include <fmt/format.h>

#include <cmath>

#include "runtime/report/charts/chart_layout.hpp"

namespace kindred::report {
namespace {

struct Plane {
  static constexpr double foot = top + 236;
  Point low;
  Point high;

  [[nodiscard]] Point at(const models::Stimulus& item) const {
    return {std::lerp(share_axis, right, (item[0] - low.x) / (high.x - low.x)),
            std::lerp(foot, top, (item[1] - low.y) / (high.y - low.y))};
  }
};

Plane plane_around(std::span<const models::Stimulus> items) {
  const auto extents = models::feature_extents(items);
  const auto margin = [&](std::size_t k) {
    return extents[k].max > extents[k].min ? (extents[k].max - extents[k].min) / 25 : 1;
  };
  return {{extents[0].min - margin(0), extents[1].min - margin(1)},
          {extents[0].max + margin(0), extents[1].max + margin(1)}};
}

void add_plane_axes(Drawing& chart, const Plane& plane, std::span<const std::string> features) {
  chart.marks.emplace_back(Box{{share_axis, top}, {right, Plane::foot}, colours::track});
  const double across = tick_step(plane.high.x - plane.low.x);
  for (auto tick = std::llround(std::ceil(plane.low.x / across)); tick * across <= plane.high.x; ++tick) {
    const double x = plane.at({tick * across, plane.low.y}).x;
    add_label(chart, {std::min(x, right - 8), Plane::foot + 12}, fmt::format("{:.5g}", tick * across), Anchor::middle);
  }
  const double up = tick_step(plane.high.y - plane.low.y);
  for (auto tick = std::llround(std::ceil(plane.low.y / up)); tick * up <= plane.high.y; ++tick)
    add_label(chart, {share_axis - 6, plane.at({plane.low.x, tick * up}).y}, fmt::format("{:.5g}", tick * up),
              Anchor::end);
  add_label(chart, {0, 10}, shortened("↑ " + features[1], right), Anchor::start);
  add_label(chart, {right, Plane::foot + 30}, shortened(features[0] + " →", right), Anchor::end);
}

// By marching squares: wherever the depth changes sign along an edge of a grid, the bound crosses that edge.
std::vector<std::vector<Point>> trace_bound(const models::Boundary& boundary, const Plane& plane) {
  constexpr int cells = 60;
  using Node = std::pair<int, int>;
  using Edge = std::pair<Node, Node>;
  const auto item_at = [&](double x, double y) {
    return models::Stimulus{std::lerp(plane.low.x, plane.high.x, x / cells),
                            std::lerp(plane.low.y, plane.high.y, y / cells)};
  };
  const auto depth = [&](Node node) { return boundary.depth(item_at(node.first, node.second)); };
  std::multimap<Edge, Edge> joins;
  for (int cell = 0; cell < cells * cells; ++cell) {
    const int x = cell % cells;
    const int y = cell / cells;
    std::vector<Edge> crossed;
    for (const Edge& edge : {Edge{{x, y}, {x + 1, y}}, Edge{{x + 1, y}, {x + 1, y + 1}},
                             Edge{{x, y + 1}, {x + 1, y + 1}}, Edge{{x, y}, {x, y + 1}}}) {
      if ((depth(edge.first) > 0) != (depth(edge.second) > 0)) crossed.push_back(edge);
    }
    for (std::size_t i = 0; i < crossed.size(); ++i) joins.emplace(crossed[i], crossed[i ^ 1U]);
  }
  const auto crossing = [&](const Edge& edge) {
    const auto [from, to] = edge;
    const double share = depth(from) / (depth(from) - depth(to));
    return plane.at(item_at(std::lerp(from.first, to.first, share), std::lerp(from.second, to.second, share)));
  };
  std::vector<std::vector<Point>> lines;
  while (!joins.empty()) {
    // A line starts at one of its ends, unless it is a loop.
    const auto end = std::ranges::find_if(joins, [&](const auto& join) { return joins.count(join.first) == 1; });
    auto join = end != joins.end() ? end : joins.begin();
    std::vector<Point>& line = lines.emplace_back(1, crossing(join->first));
    while (join != joins.end()) {
      const Edge from = join->first;
      const Edge to = join->second;
      line.push_back(crossing(to));
      std::erase_if(joins,
                    [&](const auto& other) { return std::minmax(other.first, other.second) == std::minmax(from, to); });
      join = joins.find(to);
    }
  }
  return lines;
}

}  // namespace

Drawing bound_chart(std::span<const PlacedAnswer> answers, std::span<const DrawnBound> bounds,
                    std::span<const models::Stimulus> corners, std::span<const std::string> features,
                    std::span<const std::string> responses) {
  const Plane plane = plane_around(corners);
  Drawing chart{chart_width, Plane::foot + 38};
  add_plane_axes(chart, plane, features);
  std::vector<Datum> keys;
  for (const std::string& response : responses)
    keys.push_back({"answered " + response, {}, series_colour(keys.size())});
  for (const auto& [item, response] : answers) add_marker(chart, plane.at(item), response, 2.6, keys[response].colour);
  add_legend(chart, keys, LegendKeys::markers);
  keys.clear();
  for (const auto& [name, boundary, colour, width] : bounds) {
    for (std::vector<Point>& line : trace_bound(boundary, plane))
      chart.marks.emplace_back(Line{std::move(line), colour, width});
    keys.push_back({name, {}, colour});
  }
  if (!keys.empty()) add_legend(chart, keys, LegendKeys::lines);
  return chart;
}

}  // namespace kindred::report
