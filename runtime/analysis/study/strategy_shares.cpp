#include "runtime/analysis/study/strategy_shares.hpp"

#include <map>

#include "models/core/spread.hpp"
#include "models/verdict/mixture.hpp"
#include "models/verdict/strategy.hpp"
#include "runtime/analysis/distributions.hpp"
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
  return found;
}

TestShares shares_in(const StudyTest& test, models::StreamKey key, models::Workers& workers) {
  std::map<std::string, Group> groups;
  for (const auto& [participant, result] : test.takers) {
    if (result->verdict) groups[participant->condition].push_back(&*result->verdict);
  }
  TestShares found{test.role, test.segment};
  std::map<std::string, double> evidence;
  for (const auto& [condition, group] : groups) {
    const models::Mixture mixture = mixture_in(group, key.with(condition));
    for (const GroupShares& earlier : found.groups) found.differences.push_back({earlier.condition, condition});
    found.groups.push_back(shares_in(condition, group, mixture));
    evidence[condition] = mixture.evidence.log_value;
  }
  workers.for_each(found.differences.size(), [&](std::size_t pair) {
    auto& [one, other, probability] = found.differences[pair];
    Group both = groups.at(one);
    std::ranges::copy(groups.at(other), std::back_inserter(both));
    const double alike = mixture_in(both, key.with(one).with(other)).evidence.log_value;
    probability = models::logistic(evidence.at(one) + evidence.at(other) - alike);
  });
  return found;
}

}  // namespace

std::vector<TestShares> strategy_shares(const StudyResult& study, models::Workers& workers) {
  std::vector<TestShares> all;
  for (const StudyTest& test : study_tests(study)) {
    TestShares shares =
        shares_in(test, models::StreamKey(study.settings.seed).with("shares").with(test.title()), workers);
    if (!shares.groups.empty()) all.push_back(std::move(shares));
  }
  return all;
}

}  // namespace kindred
