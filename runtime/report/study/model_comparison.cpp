#include "runtime/report/study/model_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/report/charts/samples.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/report/participant/label_counts.hpp"
#include "runtime/report/study/shares_report.hpp"

namespace kindred::report {
namespace {

struct ModelTotals {
  double nll = 0;
  double aic = 0;
  double bic = 0;
  std::size_t best_for = 0;
};

std::vector<ModelTotals> model_totals(const StudyTest& test, std::size_t& people) {
  std::vector<ModelTotals> totals(test.models().size());
  for (const TestTaker& taker : test.takers) {
    const std::vector<ModelResult>& fits = taker.test->models;
    if (fits.size() != totals.size()) continue;
    ++people;
    constexpr double tie = 0.01;
    const auto best = std::ranges::min_element(fits, {}, &ModelResult::bic);
    if (std::ranges::count_if(fits, [&](const ModelResult& fit) { return fit.bic <= best->bic + tie; }) == 1)
      ++totals[best - fits.begin()].best_for;
    for (std::size_t i = 0; i < fits.size(); ++i) {
      totals[i].nll += fits[i].nll;
      totals[i].aic += fits[i].aic;
      totals[i].bic += fits[i].bic;
    }
  }
  return totals;
}

Table everyones_shares(const GroupShares& group) {
  Table table{{"Strategy", "Share of people (95% interval)", "Probability that it is the commonest"}};
  for (const StrategyShare& one : group.shares) {
    table.rows.push_back({{one.strategy}, {share_with_interval(one)}, {probability(one.commonest)}});
  }
  return table;
}

void add_tests_of_role(Document& document, const StudyResult& study, std::span<const StudyTest* const> tests) {
  const bool recognition = tests.front()->role == Role::recognition;
  std::vector<std::string> names;
  TestCounts all;
  std::vector<TestCounts> counts(tests.size());
  ByCondition<std::vector<Sample>> scores;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    names.push_back(fmt::format("{}: {}", i + 1, tests[i]->segment));
    for (const auto& [person, result] : tests[i]->takers) {
      all.add(*result, {});
      counts[i].add(*result, {});
      const SharesByItem own = (recognition ? called_old : categorization_accuracy)(*person, result->segment);
      const Share right{
          own.old_items.part + (recognition ? own.new_items.whole - own.new_items.part : own.new_items.part),
          own.old_items.whole + own.new_items.whole};
      note_at(scores[condition_of(*person)], i, right.value());
    }
  }
  std::vector<Stack> stacks;
  stacks.reserve(counts.size());
  for (const TestCounts& own : counts)
    stacks.push_back(stack_of(std::to_string(stacks.size() + 1), own.all, all, study.settings));
  const std::string key = fmt::format("The tests are {}.", fmt::join(names, "; "));
  Figures figures;
  if (!all.all.empty())
    figures.push_back(leading({"Strategies from test to test", key, stacked_columns(stacks, "Test")}));
  add_condition_lines(
      figures, scores,
      leading({"Accuracy from test to test", fmt::format("Proportion correct. {} {}", key, error_note)}), "Test");
  document.add(heading_on(capitalised(test_title(tests.front()->role, "")), "over time"), std::move(figures));
}

}  // namespace

const TestShares* shares_of(const StudyResult& study, Role role, const std::string& segment) {
  const auto found = std::ranges::find_if(
      study.shares, [&](const TestShares& shares) { return shares.role == role && shares.segment == segment; });
  return found == study.shares.end() ? nullptr : &*found;
}

std::string commonest_strategy(const GroupShares& group) {
  const StrategyShare best = std::ranges::max(group.shares, {}, &StrategyShare::commonest);
  const std::string share = fmt::format("an estimated {} of people (95% interval {} to {})", percent(best.share),
                                        percent(best.interval.low), percent(best.interval.high));
  constexpr double clear = 0.9;
  return best.commonest >= clear
             ? fmt::format("The commonest strategy is very probably “{}” ({}), with {}.", best.strategy,
                           probability(best.commonest), share)
             : fmt::format("No strategy is clearly the commonest. The likeliest is “{}” ({}), with {}.", best.strategy,
                           probability(best.commonest), share);
}

void add_model_comparison(Document& document, const StudyResult& study, const StudyTest& test) {
  if (test.models().size() < 2) return;
  std::size_t people = 0;
  const std::vector<ModelTotals> totals = model_totals(test, people);
  const double least_aic = std::ranges::min(totals, {}, &ModelTotals::aic).aic;
  const double least_bic = std::ranges::min(totals, {}, &ModelTotals::bic).bic;
  const auto above = [](double value, double least) { return std::isfinite(least) ? decimal(value - least, 1) : "–"; };
  Table table{{"Model", "Summed NLL", "AIC above the best", "BIC above the best", "People whom it fits best"}};
  for (std::size_t i = 0; const auto& [nll, aic, bic, best_for] : totals) {
    table.rows.push_back({{test.models()[i++].model},
                          {decimal(nll, 1)},
                          {above(aic, least_aic)},
                          {above(bic, least_bic)},
                          {fmt::format("{} of {}", best_for, people)}});
  }
  document.add(heading_on(capitalised(test.title()), "the models compared"),
               Paragraph{"Sums over people ask which one model describes everyone best, and one person can sway "
                         "them. The best fit for a person is by BIC, and a tie counts for neither."},
               std::move(table));
  const TestShares* const shares = shares_of(study, test.role, test.segment);
  if (shares == nullptr || shares->everyone.shares.empty()) return;
  document.add(
      Paragraph{"Random-effects selection lets people differ. Here all conditions are together; the last column "
                "is the exceedance probability."},
      everyones_shares(shares->everyone));
}

std::set<Role> add_repeated_tests(Document& document, const StudyResult& study, std::span<const StudyTest> tests) {
  std::map<Role, std::vector<const StudyTest*>> by_role;
  for (const StudyTest& test : tests) by_role[test.role].push_back(&test);
  std::set<Role> repeated;
  for (const auto& [role, own] : by_role) {
    std::map<const Participant*, int> taken;
    for (const StudyTest* const test : own) {
      for (const TestTaker& taker : test->takers) ++taken[taker.participant];
    }
    if (std::ranges::none_of(taken, [](const auto& person) { return person.second > 1; })) continue;
    repeated.insert(role);
    add_tests_of_role(document, study, own);
  }
  return repeated;
}

void add_own_recovery(Document& document, const OwnRecovery& recovery) {
  const Recovery& found = recovery.found;
  Table table{{"Simulated strategy", "Right verdicts"}};
  for (std::size_t kind = 0; kind < found.kinds.size(); ++kind)
    table.rows.push_back({{found.kinds[kind]}, {percent(found.right_rate(0, kind).share)}});
  Table parameters{{"Model", "Parameter", "Rank correlation with the truth", "Median error"}, 2};
  for (std::size_t model = 0; model < found.model_count(); ++model) {
    for (const auto& [name, own] : found.parameters[model]) {
      if (!name.ends_with("_median")) continue;
      parameters.rows.push_back({{found.kinds[model]},
                                 {name.substr(0, name.rfind('_'))},
                                 {decimal(own.rank_correlation, 2)},
                                 {decimal(own.median_error, 2)}});
    }
  }
  document.add(
      heading_on(capitalised(recovery.test), "what this design can recover"),
      Paragraph{fmt::format("For each strategy, {} took these participants' own tests, with all conditions together, "
                            "and got a quicker form of the verdict. Parameters are posterior medians. The figures are "
                            "rough, and conditions can differ widely: the planner gives each its own.",
                            people(found.people, Origin::simulated))},
      std::move(table), std::move(parameters));
}

}  // namespace kindred::report
