#include "runtime/report/study/across_tasks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "runtime/data/item_facts.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/label_counts.hpp"

namespace kindred::report {
namespace {

// Null where there is none.
const PhaseResult* last_labelled(const ParticipantResult& result) {
  for (const Trial& trial : std::views::reverse(result.participant.trials)) {
    const auto found = std::ranges::find_if(result.phases, [&](const PhaseResult& test) {
      return trial.role == Role::categorization && test.role == trial.role && test.segment == trial.segment;
    });
    if (found != result.phases.end() && !label_of(*found).empty()) return &*found;
  }
  for (const PhaseResult& segment : std::views::reverse(result.phases)) {
    if (segment.role == Role::training && !label_of(segment).empty()) return &segment;
  }
  return nullptr;
}

using LabelledTests = std::map<std::string, const PhaseResult*>;  // by ID

LabelledTests labelled_in(const StudyResult& task) {
  LabelledTests tests;
  for (const ParticipantResult& result : task.participants) {
    const PhaseResult* const test = result.excluded.empty() ? last_labelled(result) : nullptr;
    if (test != nullptr) tests[result.participant.id] = test;
  }
  return tests;
}

void add_cross_table(Document& document, const TaskResult& first, const TaskResult& second,
                     const AnalysisSettings& settings) {
  const LabelledTests others = labelled_in(second.study);
  TestCounts either;
  std::map<std::string, LabelCounts> counts;
  std::size_t both = 0;
  std::size_t same = 0;
  for (const auto& [id, test] : labelled_in(first.study)) {
    if (!others.contains(id)) continue;
    const PhaseResult& other = *others.at(id);
    either.add(*test, {});
    either.add(other, {});
    ++counts[label_of(*test)][label_of(other)];
    ++both;
    same += label_of(*test) == label_of(other) ? 1 : 0;
  }
  if (both == 0) return;
  const std::vector<Datum> labels = stack_of("", {}, either, settings).parts;
  Table table{{fmt::format("{} in rows, {} in columns", task_title(first.name), task_title(second.name))}};
  for (const Datum& down : labels) {
    table.columns.push_back(down.label);
    std::vector<TableCell>& row = table.rows.emplace_back(1, TableCell{down.label});
    for (const Datum& across : labels) row.push_back({std::to_string(counts[down.label][across.label])});
  }
  document.add(
      Paragraph{fmt::format("In {} and {}, {} of {} had the same {}.", task_title(first.name), task_title(second.name),
                            same, counted(both, "participant"), either.verdicts == 2 * both ? "verdict" : "label")},
      std::move(table));
}

}  // namespace

void add_labels_across_tasks(Document& document, std::span<const TaskResult> tasks, const AnalysisSettings& settings) {
  Document tables;
  for (std::size_t first = 0; first < tasks.size(); ++first) {
    for (const TaskResult& second : tasks.subspan(first + 1)) add_cross_table(tables, tasks[first], second, settings);
  }
  if (tables.elements.empty()) return;
  document.add_section(
      "Strategies from task to task",
      Paragraph{
          "Each person counts by their last categorization test in a task, or without one by their last segment of "
          "training. A doubtful verdict can differ between tasks where the strategy does not."});
  for (Element& element : tables.elements) document.add(std::move(element));
}

void add_task_orders(Document& document, const StudyResult& study) {
  std::map<std::string, std::size_t> orders;
  for (const PersonResults& person : by_person(study.participants)) {
    std::map<double, std::string> by_place;
    for (const ParticipantResult* const task : person) {
      if (const auto place = parse_number(detail_named(task->participant.details, task_position_column)))
        by_place[*place] = task->participant.task;
    }
    std::string order;
    for (const auto& [place, task] : by_place) order += (order.empty() ? "" : ", then ") + task;
    if (by_place.size() > 1) ++orders[order];
  }
  Table table{{"Order", "People"}};
  for (const auto& [order, count] : orders) table.rows.push_back({{order}, {std::to_string(count)}});
  if (!orders.empty()) document.add_section("The order of the tasks", std::move(table));
}

}  // namespace kindred::report
