#include "runtime/analysis/study/study_statistics.hpp"

#include <algorithm>
#include <map>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/analysis/study/factor_effects.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/data/result_table.hpp"

namespace kindred {
namespace {

// Which of the two compared models is the prototype model; none unless exactly one is.
std::optional<std::size_t> prototype_place(const PhaseResult& test) {
  if (test.models.size() < 2) return std::nullopt;
  const auto is_prototype = [&](std::size_t place) { return test.models[place].model.starts_with("prototype"); };
  if (is_prototype(0) == is_prototype(1)) return std::nullopt;
  return is_prototype(0) ? 0 : 1;
}

std::optional<bool> uses_prototypes(Labelling by, const PhaseResult& test) {
  const auto place = prototype_place(test);
  if (!place || label_by(by, test).empty()) return std::nullopt;
  return label_by(by, test) == test.models[*place].model;
}

struct TrainedTaker {
  const PhaseResult* test;
  std::array<double, 2> predictors;  // coherence and set size
};

std::optional<UseRegression> regress(std::span<const TrainedTaker> takers, Labelling by) {
  std::vector<TrainedTaker> used;
  std::vector<Observation> observations;
  for (const TrainedTaker& taker : takers) {
    const auto outcome = uses_prototypes(by, *taker.test);
    if (!outcome) continue;
    used.push_back(taker);
    observations.push_back({{}, *outcome ? 1.0 : 0.0});
  }
  UseRegression regression{by, used.size(),
                           static_cast<std::size_t>(std::ranges::count(observations, 1, &Observation::outcome))};
  for (const std::size_t term : {0, 1}) {
    const bool varies = std::ranges::any_of(used, [&](const TrainedTaker& taker) {
      return std::abs(taker.predictors[term] - used.front().predictors[term]) > 1e-9;
    });
    if (!varies) continue;
    regression.terms.push_back(term == 0 ? coherence_term : set_size_term);
    for (std::size_t i = 0; i < used.size(); ++i) observations[i].predictors.push_back(used[i].predictors[term]);
  }
  if (regression.terms.empty()) return std::nullopt;
  regression.fit = logistic_regression(observations);
  return regression;
}

PhaseComparison compare_pair(const StudyTest& first, const StudyTest& second, Labelling by) {
  std::map<const Participant*, std::optional<bool>> in_first;
  for (const auto& [participant, test] : first.takers) in_first[participant] = uses_prototypes(by, *test);
  PhaseComparison pair{&first, &second, by};
  for (const auto& [participant, test] : second.takers) {
    const auto one = in_first[participant];
    const auto other = uses_prototypes(by, *test);
    if (!one || !other) continue;
    ++pair.people;
    if (*one) ++(*other ? pair.both : pair.first_only);
    if (!*one && *other) ++pair.second_only;
  }
  pair.result = mcnemar_test(pair.first_only, pair.second_only);
  return pair;
}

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

const std::vector<ModelResult>& StudyTest::models() const {
  return std::ranges::max(takers, {}, [](const TestTaker& taker) { return taker.test->models.size(); }).test->models;
}

std::vector<StudyTest> study_tests(const StudyResult& study) {
  std::vector<StudyTest> tests;
  for (const Role role : reported_roles) {
    for (const ParticipantResult& result : study.participants) {
      for (const PhaseResult& test : result.phases) {
        if (test.role != role || !result.excluded.empty()) continue;
        auto same = std::ranges::find_if(tests, [&](const StudyTest& known) {
          return known.role == role && known.segment == test.segment && known.task == result.participant.task;
        });
        if (same == tests.end()) same = tests.insert(same, {role, test.segment, {}, result.participant.task});
        same->takers.push_back({&result.participant, &test});
      }
    }
  }
  const std::vector<std::string> tasks = roster_of(study).tasks();
  std::ranges::stable_sort(tests, {}, [&](const StudyTest& test) { return std::ranges::find(tasks, test.task); });
  return tests;
}

std::vector<StudyTest> tests_as_taken(const StudyResult& study) {
  std::map<std::string, Share> places;
  for (const ParticipantResult& result : study.participants) {
    for (double place = 0; const PhaseResult* const test : result.tests()) {
      Share& mean = places[test_title(test->role, test->segment)];
      mean = {mean.part + place++, mean.whole + 1};
    }
  }
  std::vector<StudyTest> tests = study_tests(study);
  std::ranges::stable_sort(tests, {}, [&](const StudyTest& test) { return places[test.title()].value(); });
  return tests;
}

std::string_view label_by(Labelling by, const PhaseResult& test) {
  if (by == Labelling::permutation) return test.strategy;
  if (by == Labelling::verdict) return test.verdict ? test.verdict->best().name : std::string_view();
  return by == Labelling::aic ? test.strategy_aic : test.strategy_bic;
}

std::vector<UseRegression> regress_prototype_use(const StudyTest& test) {
  std::vector<TrainedTaker> takers;
  for (const auto& [participant, result] : test.takers) {
    const TrainingSet training = training_set_of(*participant);
    if (training.coherence && training.size) takers.push_back({result, {*training.coherence * 10, *training.size}});
  }
  std::vector<UseRegression> all;
  for (const Labelling by : {Labelling::verdict, Labelling::permutation, Labelling::aic}) {
    if (auto regression = regress(takers, by)) all.push_back(std::move(*regression));
  }
  return all;
}

std::vector<PhaseComparison> compare_phases(std::span<const StudyTest> tests) {
  std::vector<PhaseComparison> pairs;
  for (std::size_t first = 0; first < tests.size(); ++first) {
    for (const StudyTest& second : tests.subspan(first + 1)) {
      for (const Labelling by : {Labelling::verdict, Labelling::permutation, Labelling::aic}) {
        const PhaseComparison pair = compare_pair(tests[first], second, by);
        if (pair.people > 0) pairs.push_back(pair);
      }
    }
  }
  return pairs;
}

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
