#include "runtime/report/participant/answers_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "models/core/spread.hpp"
#include "runtime/data/forms_and_visits.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

using Respondents = std::vector<const Participant*>;

// An export that is read again has only the names.
std::string question_title(const Participant& person, const std::string& column) {
  return person.questions.contains(column) ? person.questions.at(column) : column.substr(answer_prefix.size());
}

std::vector<std::string> values_given(const Respondents& people, const std::string& column) {
  std::vector<std::string> values(people.size());
  std::ranges::transform(people, values.begin(),
                         [&](const Participant* person) { return detail_named(*person, column); });
  std::erase(values, "");
  return values;
}

std::string numbers_in_brief(const std::vector<double>& numbers) {
  if (numbers.size() == 1) return fmt::format("{:g}", numbers.front());
  const models::Spread spread = models::spread_of(numbers);
  return fmt::format("Mean {:.2f}, SD {:.2f}, from {:g} to {:g}", spread.mean, spread.sd, std::ranges::min(numbers),
                     std::ranges::max(numbers));
}

std::string values_in_brief(const std::vector<std::string>& values) {
  if (values.empty()) return "–";
  std::vector<double> numbers;
  std::map<std::string, std::size_t> counts;
  for (const std::string& value : values) {
    if (const std::optional<double> number = parse_number(value)) numbers.push_back(*number);
    ++counts[value];
  }
  if (numbers.size() == values.size()) return numbers_in_brief(numbers);
  std::vector<std::pair<std::string, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, std::size_t>::second);
  constexpr std::size_t most_listed = 10;
  std::vector<std::string> parts(std::min(ranked.size(), most_listed));
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = fmt::format("{} ({})", ranked[i].first, ranked[i].second);
  return fmt::format("{}{}", fmt::join(parts, "; "), ranked.size() > most_listed ? "; and others" : "");
}

Table answers_by_condition(const ByCondition<Respondents>& groups) {
  std::vector<std::string> columns;
  for (const auto& [condition, people] : groups) {
    for (const Participant* const person : people) {
      for (const auto& [name, value] : person->details) {
        if (name.starts_with(answer_prefix)) place_among(columns, name);
      }
    }
  }
  Table table{{"Question", "Condition", "Answers", "People"}, 3};
  for (const std::string& column : columns) {
    for (const auto& [condition, people] : groups) {
      const std::vector<std::string> values = values_given(people, column);
      if (values.empty()) continue;
      table.rows.push_back({{question_title(*people.front(), column)},
                            {condition.name.empty() ? "Everyone" : condition.name},
                            {values_in_brief(values)},
                            {std::to_string(values.size())}});
    }
  }
  return table;
}

Table visits_by_condition(const ByCondition<Respondents>& groups) {
  Table table{{"Visit", "Condition", "Hours since the last", "People", "Outside the allowed interval"}, 3};
  for (const auto& [condition, people] : groups) {
    for (std::size_t visit = 2;; ++visit) {
      const std::vector<std::string> hours = values_given(people, visit_column(visit, "hours"));
      if (hours.empty()) break;
      table.rows.push_back(
          {{std::to_string(visit)},
           {condition.name.empty() ? "Everyone" : condition.name},
           {values_in_brief(hours)},
           {std::to_string(hours.size())},
           {std::to_string(std::ranges::count(values_given(people, visit_column(visit, "on_time")), "0"))}});
    }
  }
  return table;
}

}  // namespace

bool answers_differ_by_task(const PersonResults& tasks) {
  const auto answers_in = [](const ParticipantResult* task) {
    Details answers = task->participant.details;
    std::erase_if(answers, [](const auto& detail) { return !detail.first.starts_with(answer_prefix); });
    return answers;
  };
  return std::ranges::adjacent_find(tasks, std::not_equal_to(), answers_in) != tasks.end();
}

void add_answers(Document& document, const Participant& participant) {
  std::vector<Paragraph> visits;
  for (std::size_t visit = 2;; ++visit) {
    const std::optional<double> hours = parse_number(detail_named(participant, visit_column(visit, "hours")));
    if (!hours) break;
    visits.push_back(
        {fmt::format("Visit {} began {:.1f} hours after the last had ended, which is {} the allowed interval.", visit,
                     *hours, detail_named(participant, visit_column(visit, "on_time")) == "1" ? "within" : "outside")});
  }
  if (!detail_named(participant, awaited_visit_column).empty())
    visits.push_back({fmt::format("This person {}.", why_unfinished(participant))});
  if (!visits.empty()) document.add_section("Visits", std::move(visits));

  Table table{{"Question", "Answer"}, 2};
  for (const auto& [name, value] : participant.details) {
    if (name.starts_with(answer_prefix))
      table.rows.push_back({{question_title(participant, name)}, {value.empty() ? "–" : value}});
  }
  if (!table.rows.empty()) document.add_section("Questions", std::move(table));
}

void add_answer_summary(Document& document, std::span<const ParticipantResult> results) {
  ByCondition<Respondents> groups;
  for (const PersonResults& tasks : by_person(results)) {
    const auto included = std::ranges::find_if(tasks, &std::string::empty, &ParticipantResult::excluded);
    if (included != tasks.end()) groups[condition_of((*included)->participant)].push_back(&(*included)->participant);
  }
  if (Table visits = visits_by_condition(groups); !visits.rows.empty())
    document.add_section("Visits", std::move(visits));
  if (Table answers = answers_by_condition(groups); !answers.rows.empty()) {
    document.add_section("Questions", std::move(answers),
                         Paragraph{"Identifying answers, as free text usually is, are in no report."});
  }
}

}  // namespace kindred::report
