#include "runtime/analysis/study/strategy_shares.hpp"

#include <map>
#include <set>

#include "models/core/spread.hpp"
#include "models/verdict/mixture.hpp"
#include "models/verdict/strategy.hpp"
#include "runtime/analysis/distributions.hpp"
#include "runtime/analysis/study/factor_effects.hpp"
#include "runtime/analysis/study/study_statistics.hpp"

namespace kindred {
namespace {

using Group = std::vector<const Verdict*>;

models::Mixture mixture_in(const Group& group, models::StreamKey key) {
  models::Verdicts people;
  for (const Verdict* verdict : group) {
    std::vector<double>& own = people.emplace_back(verdict->candidates.size());
    std::ranges::transform(verdict->candidates, own.begin(), &Candidate::probability);
  }
  std::ranges::sort(people);  // so that the order of the input leaves no trace
  return models::mixture_of(people, key);
}

GroupShares shares_in(const std::string& condition, const Group& group, const models::Mixture& mixture) {
  GroupShares found{condition, group.size()};
  for (const Candidate& candidate : group.front()->candidates) {
    const std::vector<double>& drawn = mixture.shares[found.shares.size()];
    const auto has_it = [&](const Verdict* verdict) { return verdict->best().name == candidate.name; };
    found.shares.push_back({candidate.name, static_cast<std::size_t>(std::ranges::count_if(group, has_it)),
                            models::spread_of(drawn).mean, shortest_interval(drawn)});
  }
  const std::size_t draws = mixture.shares.front().size();
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const auto largest = std::ranges::max_element(mixture.shares, {}, [draw](const auto& one) { return one[draw]; });
    found.shares[largest - mixture.shares.begin()].commonest += 1.0 / draws;
  }
  return found;
}

// Shares of their own for every combination of levels, against shares that ignore one factor.
std::vector<FactorDifference> factor_differences(const StudyTest& test, models::StreamKey key) {
  std::vector<const Participant*> people;
  Group verdicts;
  for (const auto& [participant, result] : test.takers) {
    if (!result->verdict || levels_of(*participant).empty()) continue;
    people.push_back(participant);
    verdicts.push_back(&*result->verdict);
  }
  const std::vector<Levels> levels = crossed_levels(people);
  const auto evidence_without = [&](const std::string& factor) {
    std::map<Levels, Group> groups;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      Levels others = levels[i];
      others.erase(factor);
      groups[others].push_back(verdicts[i]);
    }
    double sum = 0;
    for (std::size_t place = 0; const auto& [others, group] : groups)
      sum += mixture_in(group, key.with(factor).with(place++)).evidence.log_value;
    return sum;
  };
  std::map<std::string, std::set<std::string>> seen;
  for (const Levels& own : levels) {
    for (const auto& [factor, level] : own) seen[factor].insert(level);
  }
  const double apart = evidence_without("");
  std::vector<FactorDifference> found;
  for (const auto& [factor, names] : seen) {
    if (names.size() > 1) found.push_back({factor, models::logistic(apart - evidence_without(factor))});
  }
  return found;
}

TestShares shares_in(const StudyTest& test, models::StreamKey key, models::Workers& workers) {
  std::map<std::string, Group> groups;
  std::set<Condition> conditions;
  Group everyone;
  for (const auto& [participant, result] : test.takers) {
    if (!result->verdict) continue;
    groups[participant->condition].push_back(everyone.emplace_back(&*result->verdict));
    conditions.insert(condition_of(*participant));
  }
  TestShares found{.role = test.role,
                   .segment = test.segment,
                   .factors = factor_differences(test, key.with("factors")),
                   .task = test.task};
  std::map<std::string, models::Mixture> mixtures;
  for (const auto& [place, condition] : conditions) {
    const Group& group = groups[condition];
    const models::Mixture mixture = mixture_in(group, key.with(condition));
    for (const GroupShares& earlier : found.groups) found.differences.push_back({earlier.condition, condition});
    found.groups.push_back(shares_in(condition, group, mixture));
    mixtures[condition] = mixture;
  }
  const auto like_first = [&](const Verdict* one) {
    return std::ranges::equal(one->candidates, everyone.front()->candidates, {}, &Candidate::name, &Candidate::name);
  };
  if (groups.size() == 1) found.everyone = found.groups.front();
  if (groups.size() > 1 && std::ranges::all_of(everyone, like_first))
    found.everyone = shares_in("", everyone, mixture_in(everyone, key.with("everyone")));
  workers.for_each(found.differences.size(), [&](std::size_t pair) {
    auto& [one, other, probability] = found.differences[pair];
    Group both = groups.at(one);
    std::ranges::copy(groups.at(other), std::back_inserter(both));
    probability = models::probability_of_difference(mixtures.at(one), mixtures.at(other),
                                                    mixture_in(both, key.with(one).with(other)));
  });
  return found;
}

}  // namespace

std::vector<TestShares> strategy_shares(const StudyResult& study, models::Workers& workers) {
  std::vector<TestShares> all;
  for (const StudyTest& test : study_tests(study)) {
    const auto key = models::StreamKey(study.settings.seed).with("shares").with(test.title());
    TestShares shares = shares_in(test, test.task.empty() ? key : key.with("task").with(test.task), workers);
    if (!shares.groups.empty()) all.push_back(std::move(shares));
  }
  return all;
}

}  // namespace kindred
