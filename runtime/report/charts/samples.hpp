#pragma once

#include "runtime/analysis/behaviour.hpp"
#include "runtime/report/charts/group_charts.hpp"
#include "runtime/report/document/document.hpp"

// People's values, gathered for a table or a figure of their means.
namespace kindred::report {

using Sample = std::vector<double>;  // one value for each person

void note_value(Sample& sample, std::optional<double> value);
void note_at(std::vector<Sample>& samples, std::size_t place, std::optional<double> value);

std::string shown_condition(const Condition& condition, std::size_t conditions);
void add_mean(std::vector<GroupMean>& means, std::string label, const Sample& sample, Colour colour);
TableCell mean_cell(const Sample& sample);  // "0.71 (0.02)"

// A line for each condition, in as many figures like `words` as it takes to keep their colours apart. The points are
// numbered unless they have `labels`.
void add_condition_lines(Figures& figures, const ByCondition<std::vector<Sample>>& samples, const Figure& words,
                         const std::string& axis_title, std::optional<double> chance = {},
                         std::vector<std::string> labels = {});

}  // namespace kindred::report
