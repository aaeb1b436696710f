#pragma once

#include <optional>
#include <span>
#include <string>

#include "runtime/analysis/results.hpp"
#include "runtime/report/drawing.hpp"

// Every chart has the same width, so that figures line up and fit a phone.
namespace kindred::report {

inline constexpr double chart_width = 336;

// A model keeps its colour throughout a report.
Colour series_colour(std::size_t index);

struct Datum {
  std::string label;
  std::optional<double> value;
  Colour colour = colours::ink;
};

// For shares from 0 to 1, with a dashed line at `chance`.
Drawing share_line(std::span<const Datum> data, const std::string& axis_title, std::optional<double> chance);
Drawing share_columns(std::span<const Datum> data, const std::string& axis_title, std::optional<double> chance);
// One named row for each share, however many.
Drawing share_rows(std::span<const Datum> data);

// Where `observed` lies among the shuffles. Its label flags it; the two ends say what low and high values mean.
Drawing null_distribution(const Histogram& shuffled, const Datum& observed, const std::string& low_end,
                          const std::string& high_end);

// Counts that make up a whole. All stacks of a chart have the same parts, which its legend names.
struct Stack {
  std::string label;
  std::vector<Datum> parts;
};
Drawing stacked_counts(std::span<const Stack> stacks);

}  // namespace kindred::report
