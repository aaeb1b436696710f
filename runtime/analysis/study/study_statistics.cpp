#include "runtime/analysis/study/study_statistics.hpp"

#include <algorithm>
#include <map>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/data/item_facts.hpp"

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

}  // namespace kindred
