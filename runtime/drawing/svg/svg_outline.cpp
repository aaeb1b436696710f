#include "runtime/drawing/svg/svg_outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace kindred::svg {
namespace {

constexpr int steps_to_a_curve = 48;
constexpr double full_turn = 2 * std::numbers::pi;

std::string command_to(char command, Point point) {
  return fmt::format("{}{} {} ", command, point.real(), point.imag());
}

char upper(char letter) { return static_cast<char>(std::toupper(static_cast<unsigned char>(letter))); }

std::optional<std::vector<double>> take_arguments(char kind, std::string_view& text) {
  static const std::map<char, std::size_t> counts{{'Z', 0}, {'H', 1}, {'V', 1}, {'M', 2}, {'L', 2},
                                                  {'T', 2}, {'S', 4}, {'Q', 4}, {'C', 6}, {'A', 7}};
  if (!counts.contains(kind)) return std::nullopt;
  std::vector<double> values;
  while (values.size() < counts.at(kind)) {
    skip_separators(text);
    // An arc's two flags are one digit each, and need nothing after them.
    const bool flag = kind == 'A' && (values.size() == 3 || values.size() == 4);
    std::string_view digit = text.substr(0, 1);
    const std::optional<double> value = take_number(flag ? digit : text);
    if (!value || (flag && *value > 1)) return std::nullopt;
    if (flag) text.remove_prefix(1);
    values.push_back(*value);
  }
  return values;
}

class Pen {
 public:
  void follow(char command, const std::vector<double>& values) {
    const char kind = upper(command);
    const Point origin = command == kind ? Point() : at_;
    const auto point = [&](std::size_t index) { return origin + Point(values[index], values[index + 1]); };
    // S and T mirror the last handle only after a curve of their own kind. The renderer always does, unless a step of
    // no length comes between.
    const bool smooth = std::string_view(kind == 'S' ? "CS" : "QT").find(last_) != std::string_view::npos;
    if ((kind == 'S' || kind == 'T') && !smooth) outline.path += "l0 0 ";
    const Point mirrored = smooth ? 2.0 * at_ - handle_ : at_;
    std::string spelt = fmt::format("{}{} ", command, fmt::join(values, " "));

    if (kind == 'M') at_ = point(0);
    if (kind == 'M' || last_ == 'Z') outline.lines.push_back({{at_}});
    if (kind == 'L') step_to(point(0));
    if (kind == 'H') step_to({origin.real() + values[0], at_.imag()});
    if (kind == 'V') step_to({at_.real(), origin.imag() + values[0]});
    if (kind == 'C') cubic(point(0), point(2), point(4));
    if (kind == 'S') cubic(mirrored, point(0), point(2));
    if (kind == 'Q') quadratic(point(0), point(2));
    if (kind == 'T') quadratic(mirrored, point(0));
    if (kind == 'A') spelt = arc(values, point(5)).value_or(spelt);
    if (kind == 'Z') step_to(outline.lines.back().points.front());
    outline.lines.back().closed = kind == 'Z';
    outline.path += spelt;
    last_ = kind;
  }

  Outline outline;

 private:
  void step_to(Point point) { outline.lines.back().points.push_back(at_ = point); }

  void cubic(Point first, Point second, Point end) {
    const Point start = at_;
    for (int step = 1; step <= steps_to_a_curve; ++step) {
      const double t = static_cast<double>(step) / steps_to_a_curve;
      const double u = 1 - t;
      step_to(u * u * u * start + 3 * u * u * t * first + 3 * u * t * t * second + t * t * t * end);
    }
    handle_ = second;
  }

  void quadratic(Point handle, Point end) {
    cubic((at_ + 2.0 * handle) / 3.0, (end + 2.0 * handle) / 3.0, end);
    handle_ = handle;
  }

  // The renderer loses the angle of an arc that is nearly flat or nearly whole. For those, this gives straight steps.
  std::optional<std::string> arc(const std::vector<double>& values, Point end) {
    const Point radii(std::abs(values[0]), std::abs(values[1]));
    if (radii.real() == 0 || radii.imag() == 0 || end == at_) {
      step_to(end);
      return std::nullopt;
    }
    // Worked out where the ellipse is a circle of radius 1, or larger if that cannot span the ends.
    const Point tilt = std::polar(1.0, values[2] * full_turn / 360);
    const Point level = (at_ - end) / 2.0 / tilt;
    const Point half(level.real() / radii.real(), level.imag() / radii.imag());
    const double reach = std::sqrt(std::max(0.0, 1 / std::norm(half) - 1));
    const Point centre = half * Point(0, values[3] == values[4] ? reach : -reach);
    double sweep = std::arg((-half - centre) / (half - centre));
    if ((sweep > 0) != (values[4] == 1)) sweep -= std::copysign(full_turn, sweep);

    const Axes to_page{radii.real() * tilt, Point(0, radii.imag()) * tilt};
    const Point middle = (at_ + end) / 2.0;
    const int steps = 4 * steps_to_a_curve;
    const bool lost = std::abs(sweep) < 0.02 || std::abs(sweep) > full_turn - 0.02;
    std::string path;
    for (int step = 1; step <= steps; ++step) {
      step_to(step == steps ? end : middle + to_page(centre + (half - centre) * std::polar(1.0, sweep * step / steps)));
      if (lost) path += command_to('L', at_);
    }
    return lost ? std::optional(path) : std::nullopt;
  }

  Point at_;
  Point handle_;
  char last_ = ' ';
};

// The part of a line between two distances. `marks` has the distance of each of its points.
Line part_of(const Line& line, const std::vector<double>& marks, double from, double to) {
  Line part;
  const auto first = std::ranges::upper_bound(marks, from) - marks.begin();
  for (auto index = first; index < std::ssize(marks) && marks[index - 1] < to; ++index) {
    if (marks[index] == marks[index - 1]) continue;
    const Point heading = (line.points[index] - line.points[index - 1]) / (marks[index] - marks[index - 1]);
    const auto point_at = [&](double distance) { return line.points[index] - heading * (marks[index] - distance); };
    if (part.points.empty()) part.points.push_back(point_at(from));
    part.points.push_back(point_at(std::min(to, marks[index])));
  }
  return part;
}

}  // namespace

std::optional<Outline> outline_of(std::string_view path) {
  Pen pen;
  char command = ' ';
  for (skip_separators(path); !path.empty(); skip_separators(path)) {
    if (std::isalpha(static_cast<unsigned char>(path.front())) != 0) {
      command = path.front();
      path.remove_prefix(1);
    } else if (upper(command) == 'M') {
      command = command == 'M' ? 'L' : 'l';
    } else if (upper(command) == 'Z') {
      return std::nullopt;
    }
    const auto values = take_arguments(upper(command), path);
    if (!values || (pen.outline.lines.empty() && upper(command) != 'M')) return std::nullopt;
    pen.follow(command, *values);
  }
  std::erase_if(pen.outline.lines, [](const Line& line) { return line.points.size() == 1; });
  return std::move(pen.outline);
}

Box box_around(const std::vector<Line>& lines) {
  Point low = lines.at(0).points.at(0);
  Point high = low;
  for (const Line& line : lines) {
    for (const Point point : line.points) {
      low = {std::min(low.real(), point.real()), std::min(low.imag(), point.imag())};
      high = {std::max(high.real(), point.real()), std::max(high.imag(), point.imag())};
    }
  }
  return {low, high - low};
}

double length_along(const Line& line) {
  return std::inner_product(line.points.begin() + 1, line.points.end(), line.points.begin(), 0.0, std::plus(),
                            [](Point to, Point from) { return std::abs(to - from); });
}

std::vector<Line> dashes_of(const Line& line, std::vector<double> pattern, double offset, double speck) {
  std::vector<double> marks{0};
  for (std::size_t index = 1; index < line.points.size(); ++index) {
    marks.push_back(marks.back() + std::abs(line.points[index] - line.points[index - 1]));
  }
  const double period = std::reduce(pattern.begin(), pattern.end()) * (pattern.size() % 2 == 0 ? 1 : 2);
  std::vector<Line> dashes;
  double from = -std::fmod(std::fmod(offset, period) + period, period);
  bool starts_in_dash = false;
  for (std::size_t index = 0; from < marks.back(); index += 2) {
    const double to = from + pattern[index % pattern.size()];
    if (to > 0 || from == 0) {
      starts_in_dash = starts_in_dash || from <= 0;
      dashes.push_back(part_of(line, marks, std::max(from, 0.0), std::max(to, from + speck)));
    }
    // A dash that runs through the start of a closed line is one dash.
    if (line.closed && starts_in_dash && to >= marks.back()) {
      if (dashes.size() == 1) return {line};
      dashes.back().points.insert(dashes.back().points.end(), dashes[0].points.begin() + 1, dashes[0].points.end());
      dashes.erase(dashes.begin());
    }
    from = to + pattern[(index + 1) % pattern.size()];
  }
  return dashes;
}

std::string path_of(const std::vector<Line>& lines) {
  std::string path;
  for (const Line& line : lines) {
    for (const Point& point : line.points) path += command_to(&point == line.points.data() ? 'M' : 'L', point);
    if (line.closed) path += "Z ";
  }
  return path;
}

}  // namespace kindred::svg
