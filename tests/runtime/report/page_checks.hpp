#pragma once

#include <doctest/doctest.h>

#include <algorithm>

#include "runtime/report/document/html.hpp"
#include "runtime/report/participant/participant_report.hpp"

namespace kindred::report {

inline bool holds(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }
inline std::string page_of(const ParticipantResult& result) { return to_html(participant_report(result, {})); }

inline std::vector<Point> points_of(const Mark& mark) {
  if (const auto* line = std::get_if<Line>(&mark)) return line->points;
  if (const auto* box = std::get_if<Box>(&mark)) return {box->from, box->to};
  if (const auto* dot = std::get_if<Dot>(&mark)) return {dot->centre};
  return {std::get<Annotation>(mark).at};
}

// Gives the number of figures.
inline std::size_t check_marks_lie_inside(const Document& document) {
  std::size_t count = 0;
  for (const Element& element : document.elements) {
    if (!std::holds_alternative<Figures>(element)) continue;
    for (const Figure& figure : std::get<Figures>(element)) {
      ++count;
      const auto inside = [&](Point point) {
        return point.x >= 0 && point.x <= figure.drawing.width && point.y >= 0 && point.y <= figure.drawing.height;
      };
      CAPTURE(figure.title);
      CHECK(std::ranges::all_of(figure.drawing.marks,
                                [&](const Mark& mark) { return std::ranges::all_of(points_of(mark), inside); }));
    }
  }
  return count;
}

// A cell of text, and then cells of numbers.
inline std::string table_row(std::initializer_list<const char*> cells) {
  std::string row;
  for (const char* cell : cells)
    row.append(row.empty() ? "<td>" : R"(<td class="number">)").append(cell).append("</td>");
  return row;
}

}  // namespace kindred::report
