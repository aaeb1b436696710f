// The part of a study's summary that concerns consent, questions and visits.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/text.hpp"
#include "runtime/design/outline/procedure.hpp"
#include "runtime/design/outline/summary.hpp"

namespace kindred {
namespace {

std::string describe_question(const QuestionStep& question) {
  std::string kind = question_kinds().at(static_cast<std::size_t>(question.kind));
  if (question.kind == QuestionStep::Kind::whole) kind += " number";
  if (!question.choices.empty()) kind += fmt::format(" of {}", question.choices.size());
  if (question.scale) kind += fmt::format(" from {} to {}", question.scale->low, question.scale->high);
  return fmt::format("  {}: {}{}{}\n", question.name, kind, question.required ? "" : ", optional",
                     question.identifying ? ", identifying, so kept out of exports and reports" : "");
}

void add_visit_rows(const Schedule& schedule, const std::string& cell, SummarySection::Table& rows) {
  Schedule visit = schedule;
  visit.steps.clear();
  std::string interval = "-";
  for (std::size_t index = 0; index < schedule.steps.size(); ++index) {
    visit.steps.push_back(schedule.steps[index]);
    const auto* const end = step_as<VisitStep>(schedule, index);
    if (end == nullptr && index + 1 < schedule.steps.size()) continue;
    const auto trials =
        std::ranges::count_if(visit.steps, [](const Step& step) { return std::holds_alternative<TrialStep>(step); });
    rows.push_back({cell, std::to_string(visit_of(schedule, index)), interval, std::to_string(trials),
                    fmt::format("{:.1f}", expected_seconds(visit) / 60)});
    if (end != nullptr) interval = end->interval_text();
    visit.steps.clear();
  }
}

}  // namespace

std::vector<SummarySection> describe_interludes(const Study& study) {
  SummarySection::Table visits{{"condition", "visit", "after the last", "trials", "minutes"}};
  std::string questions;
  for (const Cell& cell : study.cells) {
    const Schedule schedule = draw_schedule(study, cell, 0);
    if (visit_count(schedule) > 1) add_visit_rows(schedule, cell.condition.empty() ? "everyone" : cell.name(), visits);
    for (const Step& step : schedule.steps) {
      const auto* const question = std::get_if<QuestionStep>(&step);
      const std::string line = question != nullptr ? describe_question(*question) : "";
      if (questions.find(line) == std::string::npos) questions += line;
    }
  }
  std::vector<SummarySection> sections;
  if (visits.size() > 1) sections.push_back({"Visits:", "", visits});
  if (study.consent) {
    sections.push_back(
        {"Consent:", fmt::format("  Asked first, after {}. Of whoever declines, only the count is kept.\n",
                                 counted(study.consent->steps.size() - 1, "page"))});
  }
  if (!questions.empty()) sections.push_back({"Questions:", questions});
  return sections;
}

}  // namespace kindred
