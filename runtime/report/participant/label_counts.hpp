#pragma once

#include <map>
#include <string>

#include "runtime/analysis/results.hpp"
#include "runtime/report/charts/charts.hpp"

namespace kindred::report {

using LabelCounts = std::map<std::string, std::size_t>;

// Of label_of(), for one test.
struct TestCounts {
  std::string name;
  std::size_t verdicts = 0;       // how many of the labels are verdicts
  std::size_t sure = 0;           // and 90% probable
  std::size_t undescribed = 0;    // or fail the check on their predictions
  std::size_t by_aic = 0;         // how many come from AIC, for want of verdicts and shuffles
  std::set<std::string> offered;  // the labels that a verdict, or failing that the permutation test, chose among
  LabelCounts all;
  ByCondition<LabelCounts> by_condition;

  void add(const PhaseResult& test, const Condition& condition);
  void offer_first_two(const PhaseResult& test);  // of its models, as the permutation test does
};

// One part for each label that could be given in `test`, in a fixed order.
Stack stack_of(std::string name, const LabelCounts& counts, const TestCounts& test, const AnalysisSettings& settings);
// "3 prototype, 1 exemplar, 0 comparable, 2 chance"
std::string label_summary(const TestCounts& test, const AnalysisSettings& settings);

}  // namespace kindred::report
