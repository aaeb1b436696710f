#include "runtime/report/participant/breakdowns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/item_table.hpp"
#include "runtime/data/lone_category.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

// Where a trial counts in a breakdown, and how. Its second mark is the breakdown's own.
struct MarkedTrial {
  std::string group;
  std::array<std::optional<bool>, 2> marks;
  std::string response;  // where the breakdown shows which answers were given
};
using Marking = std::function<std::optional<MarkedTrial>(const Participant&, const ItemFacts&, const Trial&)>;

struct BreakdownRow {
  double answers = 0;
  std::array<std::vector<double>, 2> shares;  // of each mark, person by person
  std::map<std::string, double> responses;
};
// Groups that are numbers come first, in their order.
using GroupOrder = std::pair<double, std::string>;
struct PhaseBreakdown {
  std::string title;
  std::map<GroupOrder, BreakdownRow> rows;
};

std::string breakdown_title(const Participant& person, const Trial& trial, bool by_condition) {
  const std::string phase = detail_named(trial.details, phase_name_column);
  std::string title = capitalised(phase.empty() ? test_title(trial.role, trial.segment) : phase);
  if (by_condition && !person.condition.empty()) title += ", condition " + person.condition;
  return title;
}

void add_person(std::vector<PhaseBreakdown>& phases, const Participant& person, const Marking& mark,
                bool by_condition) {
  const ItemFacts facts(person);
  std::map<std::pair<std::size_t, GroupOrder>, std::array<Share, 2>> tallies;
  for (const Trial& trial : person.trials) {
    const std::optional<MarkedTrial> marked = trial.is_answered() ? mark(person, facts, trial) : std::nullopt;
    if (!marked) continue;
    const std::string title = breakdown_title(person, trial, by_condition);
    auto phase = std::ranges::find(phases, title, &PhaseBreakdown::title);
    if (phase == phases.end()) phase = phases.insert(phase, {title});
    const GroupOrder group{parse_number(marked->group.substr(0, marked->group.find(' '))).value_or(HUGE_VAL),
                           marked->group};
    phase->rows[group].answers += trial.count;
    if (!marked->response.empty()) phase->rows[group].responses[marked->response] += trial.count;
    std::array<Share, 2>& shares = tallies[{phase - phases.begin(), group}];
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (marked->marks.at(i).has_value()) shares.at(i).whole += trial.count;
      if (marked->marks.at(i) == true) shares.at(i).part += trial.count;
    }
  }
  for (const auto& [place, shares] : tallies) {
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (const auto value = shares.at(i).value())
        phases[place.first].rows[place.second].shares.at(i).push_back(*value);
    }
  }
}

std::string mean_share_text(std::span<const double> shares) {
  const std::optional<SeriesPoint> mean = mean_point(shares);
  if (!mean) return "–";
  return shares.size() > 1 ? fmt::format("{} ± {:.0f}", percent(mean->value), 100 * mean->error) : percent(mean->value);
}

std::string commonest_responses(const BreakdownRow& row) {
  constexpr std::size_t most_named = 3;
  std::vector<std::pair<std::string, double>> ranked(row.responses.begin(), row.responses.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, double>::second);
  std::vector<std::string> parts(std::min(ranked.size(), most_named));
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i] = ranked[i].first + " " + percent(ranked[i].second / row.answers);
  return fmt::format("{}", fmt::join(parts, ", "));
}

struct BreakdownWords {
  std::string heading;
  std::string note;
  std::string group;
  std::array<std::string, 2> marks;
};

// Of the second mark, or failing that the first.
Figure breakdown_figure(const PhaseBreakdown& phase, const BreakdownWords& words) {
  const std::size_t mark = phase.rows.begin()->second.shares[1].empty() ? 0 : 1;
  std::vector<Datum> rows;
  for (const auto& [group, row] : phase.rows) {
    if (const auto mean = mean_point(row.shares.at(mark)))
      rows.push_back(
          {(std::isfinite(group.first) ? words.group + " " : "") + group.second, mean->value, colours::slate});
  }
  return {phase.title, fmt::format("{}, by {}.", words.marks.at(mark), ascii_lower(words.group)), share_rows(rows)};
}

void add_breakdown(Document& document, std::span<const ParticipantResult> results, const BreakdownWords& words,
                   const Marking& mark) {
  const bool several = results.size() > 1;
  std::vector<PhaseBreakdown> phases;
  for (const ParticipantResult& result : results) {
    if (!several || result.excluded.empty()) add_person(phases, result.participant, mark, several);
  }
  if (phases.empty()) return;
  Table table{{"Phase", words.group, "Answers", words.marks[0], words.marks[1]}, 2};
  Figures figures;
  for (const PhaseBreakdown& phase : phases) {
    const auto is_marked = [](const auto& row) {
      return !row.second.shares[0].empty() || !row.second.shares[1].empty();
    };
    if (std::ranges::count_if(phase.rows, is_marked) > 1) figures.push_back(breakdown_figure(phase, words));
    for (const auto& [group, row] : phase.rows) {
      table.rows.push_back({{phase.title},
                            {group.second},
                            {fmt::to_string(row.answers)},
                            {mean_share_text(row.shares[0])},
                            {row.responses.empty() ? mean_share_text(row.shares[1]) : commonest_responses(row)}});
    }
  }
  if (std::ranges::all_of(table.rows, [](const auto& row) { return row.back().text == "–"; })) {
    table.columns.pop_back();
    for (auto& row : table.rows) row.pop_back();
  }
  document.add_section(words.heading,
                       Paragraph{words.note + " Missed trials are left out." +
                                 (several ? " Shares are means over people, ± one standard error." : "")},
                       std::move(figures), std::move(table));
}

std::optional<MarkedTrial> by_task_marks(const Participant& /*person*/, const ItemFacts& /*facts*/,
                                         const Trial& trial) {
  const auto* const answer = trial.answer_as<Marked>();
  if (answer == nullptr) return std::nullopt;
  if (!answer->typical) return MarkedTrial{"any", {answer->correct, std::nullopt}};
  return MarkedTrial{answer->correct == answer->typical ? "typical" : "an exception",
                     {answer->correct, answer->typical}};
}

std::optional<MarkedTrial> by_level(const Participant& person, const ItemFacts& facts, const Trial& trial) {
  const std::string level = detail_named(trial.details, level_column);
  if (level.empty() || trial.response().empty()) return std::nullopt;
  MarkedTrial marked{trial.role != Role::training && facts.is_old(trial) ? level + " (old)" : level,
                     {facts.correct(trial), std::nullopt}};
  if (trial.role == Role::recognition) {
    marked.marks[1] = trial.response() == old_response;
  } else if (const auto lone = lone_category(person.categories, person.prototypes)) {
    marked.marks[1] = trial.response() == person.categories[*lone];
  }
  return marked;
}

// Those of the study's own columns that sort the trials into a few kinds.
std::vector<std::string> sorting_columns(std::span<const ParticipantResult> results) {
  constexpr std::size_t most_kinds = 20;
  constexpr std::size_t most_columns = 4;
  std::map<std::string, std::set<std::string>> kinds;
  for (const ParticipantResult& result : results) {
    for (const Trial& trial : result.participant.trials) {
      for (const auto& [column, value] : trial.details.unpacked()) {
        if (column.starts_with(extra_prefix) && !value.empty()) kinds[column].insert(value);
      }
    }
  }
  std::vector<std::string> columns;
  for (const auto& [column, values] : kinds) {
    if (values.size() > 1 && values.size() <= most_kinds && columns.size() < most_columns) columns.push_back(column);
  }
  return columns;
}

}  // namespace

void add_breakdowns(Document& document, std::span<const ParticipantResult> results) {
  add_breakdown(
      document, results,
      {"Answers about features",
       "An answer is correct if the item has that value, and prototype-consistent if its category's prototype has it. "
       "The two part ways where the item is an exception on the feature that was asked about.",
       "The item's value",
       {"Correct", "Prototype-consistent"}},
      by_task_marks);
  add_breakdown(document, results,
                {"Answers by level",
                 "Old items were shown in training. To endorse an item is to call it a member or, in recognition, old.",
                 "Level",
                 {"Correct", "Endorsed"}},
                by_level);
  for (const std::string& column : sorting_columns(results)) {
    const std::string name = column.substr(extra_prefix.size());
    add_breakdown(
        document, results,
        {fmt::format("Answers by “{}”", name),
         "This is a column of the study's own table. The commonest answers are of all trials together.",
         capitalised(name),
         {"Correct", "Commonest answers"}},
        [&](const Participant& /*person*/, const ItemFacts& facts, const Trial& trial) -> std::optional<MarkedTrial> {
          const std::string kind = detail_named(trial.details, column);
          if (kind.empty() || trial.response().empty()) return std::nullopt;
          return MarkedTrial{kind, {facts.correct(trial), std::nullopt}, trial.response()};
        });
  }
}

}  // namespace kindred::report
