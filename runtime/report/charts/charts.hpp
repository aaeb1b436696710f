#pragma once

#include <optional>
#include <span>
#include <string>

#include "runtime/analysis/results.hpp"
#include "runtime/analysis/statistics.hpp"
#include "runtime/report/document/drawing.hpp"

// Every chart has the same width, so that figures line up and fit a phone.
namespace kindred::report {

inline constexpr double chart_width = 336;

// A model keeps its colour throughout a report.
Colour series_colour(std::size_t index);

struct Datum {
  std::string label;
  std::optional<double> value;
  Colour colour = colours::ink;
  std::optional<Interval> interval;  // drawn by share_rows
};

// `place` counts in a list of labels that begins with the models.
Colour label_colour(const std::string& label, std::size_t place);
// Such a list, with its colours and counts of 0.
std::vector<Datum> label_keys(std::span<const std::string> labels);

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
// The same as a sequence of columns, for stacks with short labels.
Drawing stacked_columns(std::span<const Stack> stacks, const std::string& axis_title);

struct ProfilePoint {
  std::string label;
  bool old = false;
  std::optional<double> observed;
  double predicted = 0;
};
// A column for each observed share and a dot for each predicted one. The old items must come first.
Drawing profile_chart(std::span<const ProfilePoint> points, const std::string& axis_title, Colour colour);

struct SeriesPoint {
  double value = 0;
  double error = 0;  // half the length of its bar
};
// The mean and its standard error; nothing for no values.
std::optional<SeriesPoint> mean_point(std::span<const double> values);

struct Series {
  std::string name;
  Colour colour = colours::ink;
  std::vector<std::optional<SeriesPoint>> points;  // finite, and one for each label
};
// For values that cannot be negative. The axis spans them and any dashed line at `chance`, and need not start at zero.
Drawing series_lines(std::span<const Series> series, std::span<const std::string> labels, const std::string& axis_title,
                     std::optional<double> chance = {});
// For many shares from 0 to 1, without markers or errors.
Drawing share_lines(std::span<const Series> series, std::span<const std::string> labels, const std::string& axis_title,
                    std::optional<double> chance = {});

}  // namespace kindred::report
