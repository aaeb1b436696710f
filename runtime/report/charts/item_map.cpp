#include "runtime/report/charts/item_map.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "runtime/common/csv.hpp"
#include "runtime/report/charts/chart_layout.hpp"

namespace kindred::report {
namespace {

constexpr double map_margin = 44;
constexpr double tallest_map = 470;
constexpr double longest_item_name = 170;
constexpr double centroid_arm = 5;

struct Footprint {
  Point centre;
  double half_width = 0;
  double half_height = 0;

  [[nodiscard]] bool overlaps(const Footprint& other) const {
    return std::abs(centre.x - other.centre.x) < half_width + other.half_width &&
           std::abs(centre.y - other.centre.y) < half_height + other.half_height;
  }
  [[nodiscard]] Point nearest_to(Point point) const {
    return {std::clamp(point.x, centre.x - half_width, centre.x + half_width),
            std::clamp(point.y, centre.y - half_height, centre.y + half_height)};
  }
  [[nodiscard]] double distance_to(Point point) const {
    const Point edge = nearest_to(point);
    return std::hypot(edge.x - point.x, edge.y - point.y);
  }
};

// Puts each name at the cheapest free place around its dot.
class NamePlacer {
 public:
  NamePlacer(Drawing& chart, std::span<const Dot> dots, Point centroid) : chart_(chart), dots_(dots) {
    marks_.reserve(dots.size() + 1);
    for (const Dot& dot : dots) marks_.push_back({dot.centre, dot.radius + 1, dot.radius + 1});
    marks_.push_back({centroid, centroid_arm + 1, centroid_arm + 1});
  }

  bool place(const Dot& dot, const std::string& name) {
    constexpr int directions = 24;
    constexpr double crossing_cost = 12;
    std::optional<Footprint> best;
    double least = HUGE_VAL;
    for (int gap = 2; gap < std::min(least, 120.0); gap += 4) {
      for (int direction = 0; direction < directions; ++direction) {
        const double angle = 2 * std::numbers::pi * direction / directions;
        Footprint footprint{{}, width_of(name) / 2 + 1, label_size / 2 + 1};
        const auto offset = [&](double along, double half) {
          return along * (dot.radius + gap) + std::clamp(2 * along, -1.0, 1.0) * half;
        };
        footprint.centre = {dot.centre.x + offset(std::cos(angle), footprint.half_width),
                            dot.centre.y + offset(std::sin(angle), footprint.half_height)};
        if (!is_free(footprint)) continue;
        const double cost = gap + std::abs(std::sin(2 * angle)) + crossing_cost * crossings(dot, footprint) +
                            (is_ambiguous(dot, footprint) ? 5 : 0);
        if (cost >= least) continue;
        least = cost;
        best = footprint;
      }
    }
    if (best) draw(dot, *best, name);
    return best.has_value();
  }

 private:
  [[nodiscard]] bool is_free(const Footprint& footprint) const {
    const auto hit = [&](const Footprint& other) { return footprint.overlaps(other); };
    return std::abs(footprint.centre.x - chart_.width / 2) + footprint.half_width < chart_.width / 2 - 2 &&
           std::abs(footprint.centre.y - chart_.height / 2) + footprint.half_height < chart_.height / 2 - 2 &&
           std::ranges::none_of(marks_, hit) && std::ranges::none_of(names_, hit);
  }

  // Whether the name could be taken for another dot's.
  [[nodiscard]] bool is_ambiguous(const Dot& dot, const Footprint& footprint) const {
    const double own = footprint.distance_to(dot.centre) - dot.radius;
    return std::ranges::any_of(dots_, [&](const Dot& other) {
      return &other != &dot && footprint.distance_to(other.centre) - other.radius < own + 2;
    });
  }

  static std::vector<Footprint> leader_points(const Dot& dot, const Footprint& footprint) {
    const Point end = footprint.nearest_to(dot.centre);
    const double length = footprint.distance_to(dot.centre);
    std::vector<Footprint> points;
    for (int along = static_cast<int>(dot.radius) + 3; along < length; along += 3) {
      points.push_back(
          {{std::lerp(dot.centre.x, end.x, along / length), std::lerp(dot.centre.y, end.y, along / length)}});
    }
    return points;
  }

  // How many names and dots its leader would cross, and whether it would lie on an earlier leader.
  [[nodiscard]] double crossings(const Dot& dot, const Footprint& footprint) const {
    const std::vector<Footprint> points = leader_points(dot, footprint);
    const auto crossed = [&](const Footprint& other) {
      return std::ranges::any_of(points, [&](const Footprint& point) { return point.overlaps(other); });
    };
    const bool covers =
        std::ranges::any_of(leaders_, [&](const Footprint& point) { return point.overlaps(footprint); });
    return 3 * (std::ranges::count_if(names_, crossed) + (covers ? 1 : 0)) + std::ranges::count_if(marks_, crossed);
  }

  void draw(const Dot& dot, const Footprint& footprint, const std::string& name) {
    // Text is narrower than its footprint, so it is set against the side that faces the dot.
    const Point end = footprint.nearest_to(dot.centre);
    const double side = (end.x - footprint.centre.x) / footprint.half_width;
    const Anchor anchor = side < -0.5 ? Anchor::start : side > 0.5 ? Anchor::end : Anchor::middle;
    const double shift = anchor == Anchor::middle ? 0 : std::copysign(footprint.half_width - 1, side);
    if (footprint.distance_to(dot.centre) > dot.radius + 5 || is_ambiguous(dot, footprint)) {
      add_rule(chart_, dot.centre, end, colours::muted, 0.7);
      std::ranges::copy(leader_points(dot, footprint), std::back_inserter(leaders_));
    }
    add_label(chart_, {footprint.centre.x + shift, footprint.centre.y}, name, anchor, colours::ink);
    names_.push_back(footprint);
  }

  Drawing& chart_;
  std::span<const Dot> dots_;
  std::vector<Footprint> marks_;
  std::vector<Footprint> names_;
  std::vector<Footprint> leaders_;
};

// The dots with the most neighbours choose first.
std::vector<std::size_t> most_crowded_first(std::span<const Dot> dots) {
  std::vector<double> crowding(dots.size());
  for (std::size_t i = 0; i < dots.size(); ++i) {
    for (const Dot& other : dots)
      crowding[i] += 1 / (10 + std::hypot(other.centre.x - dots[i].centre.x, other.centre.y - dots[i].centre.y));
  }
  std::vector<std::size_t> order(dots.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return crowding[i]; });
  return order;
}

}  // namespace

ItemMap item_map(std::span<const MappedItem> items, Point centroid) {
  const auto [lowest, highest] = std::ranges::minmax_element(items, {}, &MappedItem::first);
  const auto [leftmost, rightmost] = std::ranges::minmax_element(items, {}, &MappedItem::second);
  const double tall = highest->first - lowest->first;
  const double wide = std::max(rightmost->second - leftmost->second, 1e-9);
  const double scale = std::min((tallest_map - 2 * map_margin) / tall, (chart_width - map_margin) / wide);
  ItemMap map{{chart_width, tall * scale + 2 * map_margin}};
  Drawing& chart = map.drawing;
  const auto on_page = [&](double first, double second) {
    return Point{chart_width / 2 + (second - leftmost->second - wide / 2) * scale,
                 map_margin + (highest->first - first) * scale};
  };

  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  chart.data = {{"item", "x1", "x2", "typicality"}};
  for (const MappedItem& item : items) {
    least = std::min(least, item.typicality.value_or(least));
    most = std::max(most, item.typicality.value_or(most));
    chart.data.push_back({item.name, number_cell(item.first), number_cell(item.second), number_cell(item.typicality)});
  }
  std::vector<Dot> dots;
  dots.reserve(items.size());
  for (const MappedItem& item : items) {
    const double share = item.typicality && most > least ? (*item.typicality - least) / (most - least) : 0.3;
    dots.push_back(
        {on_page(item.first, item.second), 1.8 + 3.7 * share, item.typicality ? colours::green : colours::grey});
  }

  chart.marks.emplace_back(Box{{0, 0}, {chart.width, chart.height}, colours::track});
  const Point centre = on_page(centroid.x, centroid.y);
  NamePlacer placer(chart, dots, centre);
  for (const std::size_t i : most_crowded_first(dots)) {
    if (!placer.place(dots[i], shortened(items[i].name, longest_item_name))) ++map.unnamed;
  }
  std::ranges::stable_sort(dots, std::greater(), &Dot::radius);  // so that none hides a smaller one
  for (const Dot& dot : dots) {
    chart.marks.emplace_back(Dot{dot.centre, dot.radius + 0.7, colours::track});
    chart.marks.emplace_back(dot);
  }
  add_rule(chart, {centre.x - centroid_arm, centre.y}, {centre.x + centroid_arm, centre.y}, series_colour(0), 2);
  add_rule(chart, {centre.x, centre.y - centroid_arm}, {centre.x, centre.y + centroid_arm}, series_colour(0), 2);
  return map;
}

}  // namespace kindred::report
