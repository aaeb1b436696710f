#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

// A chart after layout. Painters (SVG, Dear ImGui) draw these marks in order and decide nothing.
namespace kindred::report {

using Colour = std::uint32_t;  // 0xRRGGBB

// Shared by the page and the window. The series are from Okabe and Ito's colour-blind-safe set,
// and the last two from Paul Tol's.
namespace colours {
inline constexpr Colour paper = 0xFFFFFF;
inline constexpr Colour ink = 0x1C2530;
inline constexpr Colour muted = 0x56616E;
inline constexpr Colour rule = 0xDDE2E8;
inline constexpr Colour track = 0xF0F3F6;
inline constexpr Colour grey = 0xB4BDC7;
inline constexpr Colour slate = 0x3D4C5E;
inline constexpr Colour blue = 0x0072B2;
inline constexpr Colour vermilion = 0xD55E00;
inline constexpr Colour green = 0x009E73;
inline constexpr Colour purple = 0xCC79A7;
inline constexpr Colour sky = 0x56B4E9;
inline constexpr Colour orange = 0xE69F00;
inline constexpr Colour indigo = 0x332288;
inline constexpr Colour olive = 0x999933;
inline constexpr Colour pale_blue = 0xE9F3FA;
inline constexpr Colour pale_orange = 0xFDF1DC;
}  // namespace colours

// In pixels at natural size, from the top left.
struct Point {
  double x = 0;
  double y = 0;
};

struct Line {
  std::vector<Point> points;
  Colour colour = colours::ink;
  double width = 1;
};

struct Box {
  Point from;
  Point to;
  Colour colour = colours::ink;
};

struct Dot {
  Point centre;
  double radius = 0;
  Colour colour = colours::ink;
};

enum class Anchor { start, middle, end };
inline constexpr double label_size = 12;

// One line of text, centred vertically on `at`.
struct Annotation {
  Point at;
  std::string text;
  Anchor anchor = Anchor::start;
  Colour colour = colours::muted;
};

using Mark = std::variant<Line, Box, Dot, Annotation>;

struct Drawing {
  double width = 0;
  double height = 0;
  std::vector<Mark> marks;
  std::vector<std::vector<std::string>> data;  // the plotted values under a header, for the charts of a study
};

}  // namespace kindred::report
