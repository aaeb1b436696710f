#include "runtime/analysis/study/factor_effects.hpp"
#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/analysis/study/study_statistics.hpp"
#include "runtime/data/result_table.hpp"

namespace kindred {
namespace {

// One number to a row, since the analyses have few statistics in common.
struct StatisticsTable {
  struct Topic {
    std::string analysis;
    std::string test;
    std::string other_test;
    std::string_view labels;
    std::string task;
    std::string measure;
  };
  Roster roster;
  Topic topic;
  ResultTable rows;

  explicit StatisticsTable(const StudyResult& study)
      : roster(roster_of(study)),
        rows(row({}, {}, {}), {{"origin", origin_name(study.participants.at(0).participant.origin)}}) {}

  [[nodiscard]] Fields row(std::string_view term, std::string_view statistic, std::optional<double> value) const {
    Fields fields = Fields{Field("analysis", topic.analysis)} + roster.task_field(topic.task) +
                    Fields{{"test", topic.test}, {"other_test", topic.other_test}, {"labels", topic.labels}};
    if (!roster.factors().empty()) fields.emplace_back("measure", topic.measure);
    return fields + Fields{{"term", term}, {"statistic", statistic}, {"value", value}};
  }

  void add(std::string_view term, std::string_view statistic, double value) { rows.add(row(term, statistic, value)); }

  void add(const MeasureEffects& found) {
    topic = {"anova", found.test, "", "", found.task, found.measure};
    add("", "n", found.people);
    for (const AnovaEffect& effect : found.effects) {
      const std::string term = found.term(effect);
      add(term, "df", effect.df);
      add(term, "error_df", effect.error_df);
      add(term, "f", effect.f);
      add(term, "p", effect.p);
      add(term, "partial_eta_squared", effect.partial_eta_squared);
    }
  }

  void add(const TestShares& shares) {
    topic = {"shares", test_title(shares.role, shares.segment), "", name_of(Labelling::verdict), shares.task};
    for (const auto& [factor, probability] : shares.factors) add(factor, "probability_differ", probability);
  }

  void add(const StudyTest& test, const UseRegression& regression) {
    topic = {"regression", test.title(), "", name_of(regression.by), test.task};
    add("", "n", regression.people);
    add("", "prototype_users", regression.users);
    using enum LogisticFit::Status;
    if (regression.fit.status == one_outcome) add("", "one_outcome", 1);
    if (regression.fit.status == collinear) add("", "collinear", 1);
    if (regression.fit.status == separated) add("", "separated", 1);
    for (std::size_t i = 0; i < regression.fit.coefficients.size(); ++i) {
      const std::string_view term = i == 0 ? "intercept" : regression.terms[i - 1];
      const auto& [estimate, error, z, p] = regression.fit.coefficients[i];
      add(term, "estimate", estimate);
      add(term, "se", error);
      add(term, "z", z);
      add(term, "p", p);
    }
  }

  void add(const PhaseComparison& pair) {
    topic = {"mcnemar", pair.first->title(), pair.second->title(), name_of(pair.by), pair.first->task};
    add("", "n", pair.people);
    add("", "both", pair.both);
    add("", "test_only", pair.first_only);
    add("", "other_test_only", pair.second_only);
    if (!pair.result) return;
    add("", "chi_squared", pair.result->chi_squared);
    add("", "p", pair.result->p);
    add("", "exact_p", pair.result->exact_p);
  }
};

}  // namespace

std::string statistics_csv(const StudyResult& study) {
  StatisticsTable table(study);
  const std::vector<StudyTest> tests = study_tests(study);
  for (const StudyTest& test : tests) {
    for (const UseRegression& regression : regress_prototype_use(test)) table.add(test, regression);
  }
  for (const PhaseComparison& pair : compare_phases(tests)) table.add(pair);
  for (const MeasureEffects& found : factor_effects(study)) table.add(found);
  for (const TestShares& shares : study.shares) table.add(shares);
  return table.rows.text();
}

}  // namespace kindred
