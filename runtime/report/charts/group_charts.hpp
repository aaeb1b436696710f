#pragma once

#include "runtime/analysis/statistics.hpp"
#include "runtime/report/charts/charts.hpp"

// Charts of many people.
namespace kindred::report {

struct GroupMean {
  std::string label;
  SampleMean mean;
  Colour colour = colours::slate;
};

// For mean shares from 0 to 1, with a dashed line at `chance`. Bars are one standard error either side.
Drawing mean_columns(std::span<const GroupMean> means, const std::string& axis_title, std::optional<double> chance);
// One named row for each mean, on an axis that includes zero.
Drawing mean_rows(std::span<const GroupMean> means, const std::string& axis_title);

struct Cloud {
  std::string name;
  Colour colour = colours::ink;
  std::vector<std::pair<std::string, Point>> points;  // by name; finite and not negative
};
// On equal axes, with the diagonal. `columns` are what its data call a point and a cloud.
Drawing scatter(std::span<const Cloud> clouds, const std::string& x_title, const std::string& y_title,
                const std::array<std::string, 2>& columns = {"participant", "label"});

}  // namespace kindred::report
