#include "runtime/report/study/shares_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

constexpr double clear_difference = 0.95;

Figure shares_figure(const GroupShares& group) {
  std::vector<Datum> rows;
  rows.reserve(group.shares.size());
  for (const StrategyShare& share : group.shares)
    rows.push_back({share.strategy, share.share, label_colour(share.strategy, rows.size()), share.interval});
  return {group.condition.empty() ? "Estimated shares" : group.condition,
          counted(group.people, "participant") + ". Lines are 95% intervals.", share_rows(rows)};
}

Table shares_table(const TestShares& test) {
  Table table{{"Condition", "n"}};
  for (const StrategyShare& share : test.groups.front().shares) table.columns.push_back(share.strategy);
  for (const GroupShares& group : test.groups) {
    auto& row = table.rows.emplace_back(
        std::vector<TableCell>{{condition_title(group.condition)}, {std::to_string(group.people)}});
    for (const StrategyShare& share : group.shares) row.push_back({share_with_interval(share)});
  }
  return table;
}

Table differences_table(const TestShares& test) {
  constexpr std::size_t most_shown = 10;
  std::vector<ShareDifference> ranked = test.differences;
  std::ranges::stable_sort(ranked, std::greater{}, &ShareDifference::probability);
  Table table{{"Condition", "Other condition", "Probability that their shares differ"}, 2};
  for (const auto& [one, other, differ] : std::span(ranked).first(std::min(most_shown, ranked.size())))
    table.rows.push_back({{condition_title(one)}, {condition_title(other)}, {probability(differ)}});
  return table;
}

}  // namespace

std::string share_with_interval(const StrategyShare& share) {
  return fmt::format("{} ({} to {})", percent(share.share), percent(share.interval.low), percent(share.interval.high));
}

std::string differences_in_brief(const TestShares& test) {
  const auto [one, other, differ] = std::ranges::max(test.differences, {}, &ShareDifference::probability);
  const std::string pair = fmt::format("{} and {}", condition_title(one), condition_title(other));
  const std::string among =
      test.differences.size() > 1 ? fmt::format(", the highest of {} pairs", test.differences.size()) : "";
  return differ >= clear_difference
             ? fmt::format("The shares of the strategies very probably differ between {} ({}{}).", pair,
                           probability(differ), among)
             : fmt::format("The shares do not clearly differ by condition: for {}, the probability is {}{}.", pair,
                           probability(differ), among);
}

void add_estimated_shares(Document& document, const TestShares& test) {
  Figures figures(test.groups.size());
  std::ranges::transform(test.groups, figures.begin(), shares_figure);
  document.add(
      heading_on(capitalised(test_title(test.role, test.segment)), "the share of each strategy"),
      Paragraph{"Counting verdicts would treat a doubtful one as certain, and some items leave more doubt than others. "
                "These estimates weigh all of each person's evidence, so use them to compare conditions."},
      std::move(figures), shares_table(test), differences_table(test));
}

}  // namespace kindred::report
