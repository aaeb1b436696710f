#include "runtime/report/charts/samples.hpp"

#include <algorithm>

#include "runtime/report/document/wording.hpp"

namespace kindred::report {

void note_value(Sample& sample, std::optional<double> value) {
  if (value) sample.push_back(*value);
}

void note_at(std::vector<Sample>& samples, std::size_t place, std::optional<double> value) {
  if (!value) return;
  if (samples.size() <= place) samples.resize(place + 1);
  samples[place].push_back(*value);
}

std::string shown_condition(const Condition& condition, std::size_t conditions) {
  return condition.name.empty() && conditions == 1 ? "Everyone included" : condition_title(condition.name);
}

void add_mean(std::vector<GroupMean>& means, std::string label, const Sample& sample, Colour colour) {
  if (const auto mean = sample_mean(sample)) means.push_back({std::move(label), *mean, colour});
}

TableCell mean_cell(const Sample& sample) {
  const auto mean = sample_mean(sample);
  if (!mean) return {"–"};
  return {decimal(mean->value, 2) + (mean->error ? " (" + decimal(mean->error, 2) + ")" : "")};
}

void add_condition_lines(Figures& figures, const ByCondition<std::vector<Sample>>& samples, const Figure& words,
                         const std::string& axis_title, std::optional<double> chance, std::vector<std::string> labels) {
  constexpr std::size_t most_lines = 8;
  std::size_t longest = 0;
  for (const auto& [condition, points] : samples) longest = std::max(longest, points.size());
  if (longest == 0) return;
  if (labels.empty()) labels = numbers_up_to(longest);
  std::vector<Series> lines;
  for (const auto& [condition, points] : samples) {
    Series line{shown_condition(condition, samples.size()), series_colour(lines.size())};
    line.points.resize(labels.size());
    for (std::size_t i = 0; i < points.size(); ++i) line.points[i] = mean_point(points[i]);
    lines.push_back(std::move(line));
  }
  for (std::span<const Series> rest = lines; !rest.empty();) {
    const std::size_t count = std::min(rest.size(), most_lines);
    figures.push_back({words.title, words.caption + (chance ? " The dashed line is guessing." : ""),
                       series_lines(rest.first(count), labels, axis_title, chance), words.leads});
    rest = rest.subspan(count);
  }
}

}  // namespace kindred::report
