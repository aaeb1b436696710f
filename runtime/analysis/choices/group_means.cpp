#include "runtime/analysis/choices/group_means.hpp"

#include <fmt/core.h>

#include <numeric>

namespace kindred {
namespace {

using Members = std::vector<std::pair<const Participant*, const TestTaken*>>;

// Training to a criterion leaves people with the same items at slightly different strengths.
bool learnt_alike(const TestTaken& one, const TestTaken& other) {
  const auto taught = [](const models::Exemplar& item) { return std::tie(item.features, item.shares); };
  return one.responses == other.responses && one.design.prototypes == other.design.prototypes &&
         std::ranges::equal(one.design.memories.front(), other.design.memories.front(), {}, taught, taught);
}

// The test that the members took together, and a row of `trials` for each item and response.
TestTaken pool_test(const Members& members, std::vector<Trial>& trials) {
  const TestTaken& first = *members.front().second;
  TestTaken pooled{.role = first.role, .segment = first.segment, .responses = first.responses, .design = first.design};
  const std::size_t responses = first.responses.size();
  std::map<models::Stimulus, std::size_t> places;
  std::map<models::Stimulus, std::string> categories;
  for (const auto& [person, test] : members) {
    for (const models::Probe& probe : test->design.probes) places[probe.features];
    for (const Trial& trial : person->trials) categories.try_emplace(trial.features, trial.category);
  }
  for (auto& [item, place] : places) {
    place = pooled.shown.size();
    pooled.shown.push_back({item});
  }
  pooled.design.probes = pooled.shown;
  for (const auto& [person, test] : members) {
    models::Counts& counts = pooled.members.emplace_back(places.size() * responses);
    for (std::size_t probe = 0; probe < test->design.probes.size(); ++probe) {
      std::copy_n(&test->counts[probe * responses], responses,
                  &counts[places[test->design.probes[probe].features] * responses]);
    }
    pooled.answered += test->answered;
  }
  for (std::size_t place = 0; models::Exemplar & exemplar : pooled.design.memories.front()) {
    exemplar.strength = 0;
    for (const auto& [person, test] : members) exemplar.strength += test->design.memories.front()[place].strength;
    exemplar.strength /= members.size();
    ++place;
  }
  pooled.counts = mean_profile(pooled.members, responses);
  for (std::size_t cell = 0; cell < pooled.counts.size(); ++cell) {
    const models::Stimulus& item = pooled.shown[cell / responses].features;
    trials.push_back({.role = pooled.role,
                      .segment = pooled.segment,
                      .features = item,
                      .category = categories[item],
                      .answer = Chosen{pooled.responses[cell % responses]},
                      .count = pooled.counts[cell]});
  }
  return pooled;
}

Subject pool_group(const std::string& condition, std::span<const Subject* const> people,
                   std::vector<std::string>& notices) {
  const Participant& first = people.front()->result.participant;
  Subject group{{.participant = {.id = condition.empty() ? "mean" : "mean of " + condition,
                                 .study = first.study,
                                 .condition = condition,
                                 .origin = first.origin,
                                 .feature_names = first.feature_names,
                                 .categories = first.categories,
                                 .prototypes = first.prototypes},
                 .group_size = people.size()}};
  Participant& mean = group.result.participant;
  for (const Trial& trial : first.trials) {
    if (trial.role == Role::training) mean.trials.push_back({.features = trial.features, .category = trial.category});
  }
  std::map<std::pair<Role, std::string>, Members> by_test;
  for (const Subject* person : people) {
    for (const TestTaken& test : person->tests) {
      if (test.role != Role::training)
        by_test[{test.role, test.segment}].emplace_back(&person->result.participant, &test);
    }
  }
  for (const auto& [name, members] : by_test) {
    const TestTaken& one = *members.front().second;
    if (std::ranges::all_of(members, [&](const auto& member) { return learnt_alike(*member.second, one); })) {
      group.tests.push_back(pool_test(members, mean.trials));
    } else {
      notices.push_back(fmt::format("There is no {} in {}, because those people did not all learn the same items.",
                                    mean.id, one.title()));
    }
  }
  return group;
}

}  // namespace

models::Counts mean_profile(std::span<const models::Counts> members, std::size_t responses) {
  models::Counts mean(members.front().size());
  for (std::size_t first = 0; first < mean.size(); first += responses) {
    double people = 0;
    double trials = 0;
    for (const models::Counts& counts : members) {
      const double total = std::accumulate(&counts[first], &counts[first] + responses, 0.0);
      if (total == 0) continue;
      for (std::size_t cell = first; cell < first + responses; ++cell) mean[cell] += counts[cell] / total;
      ++people;
      trials += total;
    }
    for (std::size_t cell = first; people > 0 && cell < first + responses; ++cell) mean[cell] *= trials / people;
  }
  return mean;
}

std::vector<Subject> group_means(std::span<const Subject> people, GroupMeans grouping,
                                 std::vector<std::string>& notices) {
  if (grouping == GroupMeans::off) return {};
  if (std::ranges::any_of(people, [](const Subject& person) { return !person.judged.empty(); }))
    notices.emplace_back("Group means are of choices only. Probability judgments are fitted for each person.");
  std::map<std::string, std::vector<const Subject*>> by_condition;
  for (const Subject& person : people) {
    if (!person.result.excluded.empty()) continue;
    by_condition[grouping == GroupMeans::all ? "" : person.result.participant.condition].push_back(&person);
  }
  std::vector<Subject> groups;
  for (auto& [condition, members] : by_condition) {
    // Sorted, so that the order of the input leaves no trace.
    std::ranges::sort(members, {}, [](const Subject* person) { return person->result.participant.id; });
    Subject group = pool_group(condition, members, notices);
    if (!group.tests.empty()) groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace kindred
