#include "runtime/analysis/study/factor_effects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/analysis/study/study_statistics.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"

namespace kindred {
namespace {

// What is left of "small+delayed+long" without the factors' levels.
std::string own_condition(const std::string& condition, const Levels& levels) {
  std::string rest = condition + '+';
  for (const auto& [factor, level] : levels) {
    if (const std::size_t at = rest.rfind(fmt::format("+{}+", level)); at != std::string::npos)
      rest.erase(at, level.size() + 1);
  }
  rest.pop_back();
  return rest;
}

// The measures of one test, or of training.
class MeasureScores {
 public:
  MeasureScores(std::string task, std::string test) : task_(std::move(task)), test_(std::move(test)) {}

  void add(const Participant& person, const std::string& measure, std::optional<double> value) {
    if (!value || levels_of(person).empty()) return;
    Scores& scores = by_measure_[place_among(measures_, measure)];
    scores.people.push_back(&person);
    scores.values.push_back(*value);
  }

  void test_into(std::vector<MeasureEffects>& all) const {
    for (const auto& [place, scores] : by_measure_) {
      MeasureEffects found{task_, test_, measures_[place], scores.people.size()};
      estimate(found, crossed_levels(scores.people), scores.values);
      if (!found.factors.empty()) all.push_back(std::move(found));
    }
  }

 private:
  struct Scores {
    std::vector<const Participant*> people;
    std::vector<double> values;
  };

  static void estimate(MeasureEffects& found, std::vector<Levels> levels, std::span<const double> values) {
    std::set<std::string> names;
    for (const Levels& own : levels) {
      for (const auto& [factor, level] : own) names.insert(factor);
    }
    std::vector<FactorialScore> scores(values.size());
    std::vector<std::size_t> sizes;
    for (const std::string& name : names) {
      std::set<std::string> seen;
      for (Levels& own : levels) seen.insert(own[name]);
      if (seen.size() < 2) continue;
      found.factors.push_back({name, {seen.begin(), seen.end()}});
      sizes.push_back(seen.size());
      for (std::size_t i = 0; i < scores.size(); ++i) {
        scores[i].levels.push_back(std::distance(seen.begin(), seen.find(levels[i][name])));
        scores[i].value = values[i];
      }
    }
    found.effects = factorial_anova(scores, sizes);
  }

  std::string task_;
  std::string test_;
  std::vector<std::string> measures_;
  std::map<std::size_t, Scores> by_measure_;
};

MeasureScores training_scores(const StudyResult& study, const std::string& task) {
  std::vector<const Participant*> people;
  bool mixed = false;
  for (const ParticipantResult& result : study.participants) {
    if (!result.excluded.empty() || result.participant.task != task) continue;
    people.push_back(&result.participant);
    mixed = mixed || ItemFacts(result.participant).has_mixed_feedback();
  }
  MeasureScores scores(task, std::string(name_of(Role::training)));
  for (const Participant* const person : people) {
    const LearningCurve curve = learning_curve(*person);
    if (curve.accuracy.empty()) continue;
    scores.add(*person, "accuracy at the end", curve.accuracy.back().value());
    if (mixed)
      scores.add(*person, "best answers at the end", learning_curve(*person, Scored::best).accuracy.back().value());
  }
  return scores;
}

MeasureScores test_scores(const StudyTest& test) {
  MeasureScores scores(test.task, test.title());
  for (const auto& [person, result] : test.takers) {
    const bool recognition = test.role == Role::recognition;
    const SharesByItem shares = (recognition ? called_old : categorization_accuracy)(*person, test.segment);
    const auto on_old = shares.old_items.value();
    const auto on_new = shares.new_items.value();
    if (test.role == Role::categorization) {
      scores.add(*person, "accuracy on old items", on_old);
      scores.add(*person, "accuracy on new items", on_new);
    } else if (recognition && on_old && on_new) {
      scores.add(*person, "corrected hit rate", *on_old - *on_new);
    }
    if (!result->verdict) continue;
    const Candidate& first = result->verdict->candidates.front();
    scores.add(*person, "probability of " + first.name, first.probability);
  }
  return scores;
}

}  // namespace

std::vector<Levels> crossed_levels(std::span<const Participant* const> people) {
  std::vector<Levels> all;
  all.reserve(people.size());
  std::map<Levels, std::string> conditions;
  bool crossed = false;
  for (const Participant* const person : people) {
    const Levels& own = all.emplace_back(levels_of(*person));
    crossed |= conditions.try_emplace(own, person->condition).first->second != person->condition;
  }
  for (std::size_t i = 0; crossed && i < all.size(); ++i) {
    if (!all[i].empty()) all[i].try_emplace("condition", own_condition(people[i]->condition, all[i]));
  }
  return all;
}

std::string MeasureEffects::term(const AnovaEffect& effect) const {
  std::string text;
  for (const std::size_t factor : effect.factors) text.append(text.empty() ? "" : " x ").append(factors[factor].name);
  return text;
}

std::vector<MeasureEffects> factor_effects(const StudyResult& study) {
  const Roster roster = roster_of(study);
  if (roster.factors().empty()) return {};
  const std::vector<StudyTest> tests = study_tests(study);
  std::vector<MeasureEffects> all;
  for (const std::string& task : roster.tasks()) {
    training_scores(study, task).test_into(all);
    for (const StudyTest& test : tests) {
      if (test.task == task) test_scores(test).test_into(all);
    }
  }
  return all;
}

}  // namespace kindred
