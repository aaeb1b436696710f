#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/drawing/svg/svg_values.hpp"

namespace kindred::svg {

// A run of a path, in straight steps. A closed one ends on its first point.
struct Line {
  std::vector<Point> points;
  bool closed = false;
};

struct Outline {
  std::string path;  // the path's data, with every command and number spelt out
  std::vector<Line> lines;
};
// Nothing if the data has a mistake.
std::optional<Outline> outline_of(std::string_view path);

struct Box {
  Point corner;
  Point size;
};
Box box_around(const std::vector<Line>& lines);

double length_along(const Line& line);

// The dashes of a line. `pattern` has the lengths of dashes and gaps in turn, and their sum is above 0.
// A dash of no length is given the length `speck`, as its caps need a direction.
std::vector<Line> dashes_of(const Line& line, std::vector<double> pattern, double offset, double speck);

std::string path_of(const std::vector<Line>& lines);

}  // namespace kindred::svg
