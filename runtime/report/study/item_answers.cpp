#include "runtime/report/study/item_answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

constexpr std::size_t most_compared_items = 40;
constexpr std::size_t most_compared_conditions = 7;

// Each person's share of one response to one item.
struct ItemAnswers {
  std::string name;
  std::map<std::string, std::vector<double>> by_condition;
  std::map<std::string, std::vector<double>> feedback;  // that response's share of it, likewise
};
using AnswersByItem = std::map<std::pair<bool, ItemId>, ItemAnswers>;  // new items first

AnswersByItem answers_in(const StudyTest& test, const std::string& response) {
  AnswersByItem items;
  for (const TestTaker& taker : test.takers) {
    const Participant& person = *taker.participant;
    const ItemFacts facts(person);
    std::map<std::pair<bool, ItemId>, std::pair<const Trial*, Share>> own;
    for (const Trial& trial : person.trials) {
      if (trial.role != test.role || trial.segment != test.segment || trial.response().empty()) continue;
      Share& share = own.try_emplace({facts.is_old(trial), item_id(trial)}, &trial, Share()).first->second.second;
      share.whole += trial.count;
      share.part += trial.response() == response ? trial.count : 0;
    }
    for (const auto& [key, answers] : own) {
      const auto& [trial, share] = answers;
      ItemAnswers& item = items[key];
      item.name = trimmed(fmt::format("{} {}", *trial->item, item_text(trial->features)));
      if (const auto value = share.value()) item.by_condition[person.condition].push_back(*value);
      const auto taught = facts.feedback_share(*trial, response);
      if (key.first && taught) item.feedback[person.condition].push_back(*taught);
    }
  }
  return items;
}

std::optional<SeriesPoint> point_in(const std::map<std::string, std::vector<double>>& samples,
                                    const std::string& condition) {
  const auto found = samples.find(condition);
  return found == samples.end() ? std::nullopt : mean_point(found->second);
}

std::vector<Series> lines_of(const AnswersByItem& items, const std::set<Condition>& conditions, bool mixed) {
  std::vector<Series> lines;
  for (const auto& [place, condition] : conditions) {
    const std::string name = conditions.size() == 1 ? "Answers" : condition_title(condition);
    Series answers{name};
    Series feedback{conditions.size() == 1 ? "Feedback" : name + ": feedback"};
    for (const auto& [key, item] : items) {
      answers.points.push_back(point_in(item.by_condition, condition));
      feedback.points.push_back(point_in(item.feedback, condition));
    }
    lines.push_back(std::move(answers));
    if (mixed) lines.push_back(std::move(feedback));
  }
  return lines;
}

void add_answers_to(Document& document, const AnswersByItem& items, const std::string& response,
                    const std::set<Condition>& conditions, bool mixed) {
  const std::vector<Series> lines = lines_of(items, conditions, mixed);
  Table table{{"Item", "Which", "Kind"}, 3};
  for (const auto& [key, item] : items)
    table.rows.push_back({{std::to_string(table.rows.size() + 1)}, {item.name}, {key.first ? "old" : "new"}});
  for (const Series& line : lines) {
    table.columns.push_back(line.name);
    for (std::size_t i = 0; const std::optional<SeriesPoint>& point : line.points)
      table.rows[i++].push_back({point ? percent(point->value) : "–"});
  }

  const std::vector<std::string> numbers = numbers_up_to(items.size());
  const auto new_items = std::ranges::count(items, false, [](const auto& item) { return item.first.first; });
  Figures figures;
  for (const bool old : {false, true}) {
    const auto from = old ? new_items : 0;
    const auto to = old ? std::ssize(items) : new_items;
    std::vector<Series> some;
    for (const Series& line : lines) {
      Series part{line.name, series_colour(some.size()), {line.points.begin() + from, line.points.begin() + to}};
      if (std::ranges::any_of(part.points, &std::optional<SeriesPoint>::has_value)) some.push_back(std::move(part));
    }
    if (some.empty()) continue;
    figures.push_back({fmt::format("{} items: the share of “{}”", old ? "Old" : "New", response),
                       std::string(error_note),
                       series_lines(some, std::span(numbers).subspan(from, to - from), "Item, as in the table")});
  }
  document.add(std::move(figures), std::move(table));
}

}  // namespace

void add_item_answers(Document& document, const StudyTest& test) {
  const Participant& first = *test.takers.front().participant;
  std::set<Condition> conditions;
  bool mixed = false;
  bool uneven = false;
  for (const TestTaker& taker : test.takers) {
    const Participant& person = *taker.participant;
    if (person.categories != first.categories || person.feature_names != first.feature_names) return;
    const ItemFacts facts(person);
    mixed = mixed || facts.has_mixed_feedback();
    uneven = uneven || facts.has_uneven_frequencies();
    conditions.insert(condition_of(person));
  }
  constexpr std::size_t most_responses = 4;
  if (test.role != Role::categorization || (!mixed && !uneven) || first.categories.size() > most_responses ||
      conditions.size() > most_compared_conditions) {
    return;
  }
  // Of two answers, the second says nothing new.
  for (const std::string& response :
       std::span(first.categories).first(first.categories.size() == 2 ? 1 : first.categories.size())) {
    const AnswersByItem items = answers_in(test, response);
    if (items.empty() || items.size() > most_compared_items) return;
    document.add(heading_on(capitalised(test.title()), fmt::format("“{}” answers, item by item", response)),
                 Paragraph{fmt::format(
                     "The mean share of the answers to each item that were “{}”.{}", response,
                     mixed ? " Beside it is the share of the item's feedback in training that said so." : "")});
    add_answers_to(document, items, response, conditions, mixed);
  }
}

}  // namespace kindred::report
