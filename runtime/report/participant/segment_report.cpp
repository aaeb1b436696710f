#include "runtime/report/participant/segment_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/label_counts.hpp"

namespace kindred::report {
namespace {

std::string segment_axis(const AnalysisSettings& settings) { return "Training " + segment_word(settings); }

// Learning models are fitted to whole sequences instead.
std::vector<std::string> segment_models(const AnalysisSettings& settings) {
  std::vector<std::string> names;
  for (const models::Model& model : models_for(models::Task::categorization, settings)) names.push_back(model.name());
  return names;
}

struct SegmentFits {
  TestCounts labels;
  std::size_t people = 0;
  std::size_t changed = 0;                          // their label since their segment before
  std::map<std::string, std::vector<double>> fits;  // by model
};

// Some people's segments.
struct Course {
  std::map<int, SegmentFits> segments;
  TestCounts labels;  // of them all

  void add(const ParticipantResult& result) {
    const PhaseResult* before = nullptr;
    for (const PhaseResult& phase : result.phases) {
      if (phase.role != Role::training || phase.models.empty()) continue;
      SegmentFits& segment = segments[std::stoi(phase.segment)];
      ++segment.people;
      if (before != nullptr && label_of(*before) != label_of(phase)) ++segment.changed;
      before = &phase;
      segment.labels.add(phase, {});
      labels.add(phase, {});
      for (const ModelResult& model : phase.models) segment.fits[model.model].push_back(model.fit);
    }
  }
};

Course course_of(const StudyResult& study, const std::optional<std::string>& condition = {}) {
  Course course;
  for (const ParticipantResult& result : study.participants) {
    if (result.excluded.empty() && (!condition || result.participant.condition == *condition)) course.add(result);
  }
  return course;
}

// A misfit grows with the number of answers and of categories, so conditions that differ in those have no common mean.
bool misfits_can_be_pooled(const StudyResult& study) {
  std::map<std::string, std::vector<double>> answers;
  std::set<std::size_t> categories;
  for (const ParticipantResult& result : study.participants) {
    for (const PhaseResult& phase : result.phases) {
      if (phase.role != Role::training || !result.excluded.empty()) continue;
      answers[result.participant.condition].push_back(phase.trials);
      categories.insert(phase.responses.size());
    }
  }
  if (answers.size() < 2) return true;
  std::set<double> means;
  for (const auto& [condition, counts] : answers) means.insert(sample_mean(counts).value_or(SampleMean()).value);
  constexpr double most_ratio = 1.2;
  return categories.size() == 1 && *means.rbegin() <= most_ratio * *means.begin();
}

// With its standard error.
std::optional<SeriesPoint> mean_fit(const SegmentFits& segment, const std::string& model) {
  const auto found = segment.fits.find(model);
  return found == segment.fits.end() ? std::nullopt : mean_point(found->second);
}

std::string mean_fit_text(const SegmentFits& segment, const std::string& model) {
  const auto mean = mean_fit(segment, model);
  return mean ? decimal(mean->value, 3) : "";
}

Drawing fit_lines(const Course& course, const AnalysisSettings& settings) {
  std::vector<Series> series;
  series.reserve(settings.models.size());
  for (const std::string& model : segment_models(settings)) series.push_back({model, series_colour(series.size())});
  std::vector<std::string> labels;
  labels.reserve(course.segments.size());
  for (const auto& [number, segment] : course.segments) {
    labels.push_back(std::to_string(number));
    for (Series& one : series) one.points.push_back(mean_fit(segment, one.name));
  }
  return series_lines(series, labels, segment_axis(settings));
}

void add_course_figures(Document& document, const Course& course, const std::string& suffix,
                        const AnalysisSettings& settings, bool leads) {
  std::vector<Stack> stacks;
  stacks.reserve(course.segments.size());
  for (const auto& [number, segment] : course.segments) {
    stacks.push_back(stack_of(std::to_string(number), segment.labels.all, course.labels, settings));
  }
  if (stacks.empty()) return;
  Figures figures;
  figures.push_back({fmt::format("Mean misfit ({}) by {}{}", loss_name(settings), segment_word(settings), suffix),
                     "Lower is better. Bars are one standard error either side of the mean of the people's fits.",
                     fit_lines(course, settings)});
  figures.push_back({"Labels by " + segment_word(settings) + suffix,
                     course.labels.by_aic > 0 ? "Without a verdict or shuffles, the label is by AIC." : "",
                     stacked_columns(stacks, segment_axis(settings)), leads});
  document.add(std::move(figures));
}

Table segment_table(std::vector<std::string> columns, std::size_t text_columns, const AnalysisSettings& settings) {
  for (const std::string& model : segment_models(settings))
    columns.push_back(fmt::format("{} ({})", model, loss_name(settings)));
  return {std::move(columns), text_columns};
}

void add_segment_row(Table& table, std::vector<TableCell> row, const SegmentFits& segment,
                     const AnalysisSettings& settings) {
  for (const std::string& model : segment_models(settings)) row.push_back({mean_fit_text(segment, model)});
  table.rows.push_back(std::move(row));
}

Table course_table(const Course& course, const std::string& suffix, const AnalysisSettings& settings) {
  Table table =
      segment_table({capitalised(segment_word(settings)), "Labels" + suffix, "People", "Changed label"}, 2, settings);
  for (const auto& [number, segment] : course.segments) {
    std::vector<TableCell> row{{std::to_string(number)},
                               {label_summary(segment.labels, settings)},
                               {std::to_string(segment.people)},
                               {table.rows.empty() ? "–" : std::to_string(segment.changed)}};
    add_segment_row(table, std::move(row), segment, settings);
  }
  return table;
}

}  // namespace

void add_segments(Document& document, const ParticipantResult& result, const AnalysisSettings& settings) {
  Course course;
  course.add(result);
  if (course.segments.empty()) return;
  Table table =
      segment_table({capitalised(segment_word(settings)), "Strategy", "Permutation test", "Answers"}, 3, settings);
  for (const PhaseResult& phase : result.phases) {
    if (phase.role != Role::training || phase.models.empty()) continue;
    std::vector<TableCell> row{
        {phase.segment}, {label_in_brief(phase)}, {phase.strategy}, {fmt::format("{:.6g}", phase.trials)}};
    add_segment_row(table, std::move(row), course.segments.at(std::stoi(phase.segment)), settings);
  }
  document.add_section("Strategy through training",
                       Figures{{fmt::format("Misfit ({}) by {}", loss_name(settings), segment_word(settings)),
                                "Lower is better. Each is fitted on its own.", fit_lines(course, settings), true}},
                       std::move(table));
}

void add_study_segments(Document& document, const StudyResult& study) {
  const Course course = course_of(study);
  if (course.segments.empty()) return;
  document.add(Heading{"Strategy through training"});
  const bool pooled = misfits_can_be_pooled(study);
  std::set<Condition> conditions;
  for (const ParticipantResult& result : study.participants) conditions.insert(condition_of(result.participant));
  constexpr std::size_t most_leading = 3;
  const bool own_lead = conditions.size() > 1 && conditions.size() <= most_leading;
  if (pooled) add_course_figures(document, course, "", study.settings, !own_lead);
  if (conditions.size() > 1) {
    for (const auto& [place, condition] : conditions) {
      const Course own = course_of(study, condition);
      const std::string suffix = ": " + condition_title(condition);
      add_course_figures(document, own, suffix, study.settings, own_lead);
      if (!pooled) document.add(course_table(own, suffix, study.settings));
    }
  }
  if (pooled) document.add(course_table(course, "", study.settings));
}

std::vector<std::string> segment_summary(const StudyResult& study) {
  const Course course = course_of(study);
  const bool pooled = misfits_can_be_pooled(study);
  std::vector<std::string> lines;
  for (const auto& [number, segment] : course.segments) {
    const int last = course.segments.rbegin()->first;
    if (!lines.empty() && number != last) continue;
    std::vector<std::string> means;
    for (const std::string& model : study.settings.models) {
      if (segment.fits.contains(model)) means.push_back(fmt::format("{} {}", model, mean_fit_text(segment, model)));
    }
    lines.push_back(fmt::format("{} {} of {}: {}", segment_axis(study.settings), number, last,
                                label_summary(segment.labels, study.settings)));
    if (pooled) lines.back() += fmt::format("; mean {}: {}", loss_name(study.settings), fmt::join(means, ", "));
  }
  return lines;
}

}  // namespace kindred::report
