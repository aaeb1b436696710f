#include "runtime/report/study/shares_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/study/strategy_shares.hpp"
#include "runtime/report/charts/charts.hpp"
#include "runtime/report/document/wording.hpp"

namespace kindred::report {
namespace {

Figure corrected_figure(const GroupShares& group) {
  std::vector<Datum> rows;
  for (std::size_t s = 0; s < group.shares.size(); ++s) {
    const StrategyShare& share = group.shares[s];
    rows.push_back({group.strategies[s], share.corrected, s < 2 ? series_colour(s) : colours::grey, share.interval});
  }
  return {group.condition.empty() ? "Corrected shares" : group.condition,
          counted(group.people, "participant") + ". Lines are 95% intervals.", share_rows(rows)};
}

std::vector<TableCell> corrected_row(const GroupShares& group, std::size_t strategy) {
  const StrategyShare& share = group.shares[strategy];
  std::vector<std::string> rates(share.label_rates.size());
  std::ranges::transform(share.label_rates, rates.begin(), percent);
  return {{strategy == 0 ? condition_title(group.condition) : ""},
          {group.strategies[strategy]},
          {percent(share.labelled)},
          {share.corrected ? percent(*share.corrected) : "cannot tell"},
          {share.corrected ? fmt::format("{} to {}", percent(share.interval.low), percent(share.interval.high)) : "–"},
          {fmt::format("{}", fmt::join(rates, " / "))}};
}

void add_test_shares(Document& document, std::span<const GroupShares> groups) {
  const GroupShares& first = groups.front();
  Figures figures;
  Table table{{"Condition", "Strategy", "Labelled", "Corrected", "95% interval", "Confusion rates"}, 2};
  Callout inseparable{Tone::warning, "This design cannot separate the strategies"};
  for (const GroupShares& group : groups) {
    std::vector<std::string> alike;
    for (std::size_t s = 0; s < group.shares.size(); ++s) {
      table.rows.push_back(corrected_row(group, s));
      if (!group.shares[s].corrected) alike.push_back(group.strategies[s]);
    }
    if (alike.empty()) {
      figures.push_back(corrected_figure(group));
    } else {
      inseparable.lines.push_back(
          fmt::format("{}: simulated people get much the same labels under {}, so those shares cannot be estimated.",
                      condition_title(group.condition), fmt::join(alike, " and ")));
    }
  }
  document.add(Heading{capitalised(test_title(first.role, first.segment)) + ": shares corrected for mislabelling"});
  if (!inseparable.lines.empty()) document.add(std::move(inseparable));
  document.add(std::move(figures), std::move(table));
  document.add(Paragraph{fmt::format(
      "Confusion rates say how often simulated users of a strategy were labelled {} / {} / comparable / chance on "
      "these participants' items. The corrected shares are the mixture that best explains the actual labels at those "
      "rates. They assume that everyone used one of the three strategies, with typical parameters like the simulated "
      "people's; the intervals do not allow for that being wrong.",
      first.strategies[0], first.strategies[1])});
}

}  // namespace

void add_corrected_shares(Document& document, const StudyResult& study) {
  const std::vector<GroupShares> groups = strategy_shares(study);
  for (auto from = groups.begin(); from != groups.end();) {
    const auto to = std::find_if(from, groups.end(), [&](const GroupShares& group) {
      return group.role != from->role || group.segment != from->segment;
    });
    add_test_shares(document, {from, to});
    from = to;
  }
}

}  // namespace kindred::report
