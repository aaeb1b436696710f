#include "runtime/analysis/choices/group_means.hpp"

#include <fmt/core.h>

#include <functional>
#include <numeric>

#include "runtime/data/item_facts.hpp"

namespace kindred {
namespace {

using Members = std::vector<std::pair<const Participant*, const TestTaken*>>;

// Within a condition, training to a criterion or on probabilistic feedback leaves people with the same items at
// slightly different strengths and shares. Between conditions, a larger difference is the design's.
bool learnt_alike(const Members::value_type& first, const Members::value_type& second) {
  const bool one_condition = first.first->condition == second.first->condition;
  const auto close = [&](double a, double b) { return std::abs(a - b) < (one_condition ? 0.5 : 0.05); };
  const auto alike = [&](const models::Exemplar& a, const models::Exemplar& b) {
    return a.features == b.features && std::ranges::equal(a.shares, b.shares, close) &&
           (one_condition || std::max(a.strength, b.strength) < 1.5 * std::min(a.strength, b.strength));
  };
  const TestTaken& one = *first.second;
  const TestTaken& other = *second.second;
  const auto memories_alike = [&](const models::Memory& a, const models::Memory& b) {
    return std::ranges::equal(a, b, alike);
  };
  return one.responses == other.responses && one.design.prototypes == other.design.prototypes &&
         std::ranges::equal(one.design.memories, other.design.memories, memories_alike);
}

models::Memory mean_memory(const Members& members) {
  models::Memory mean = members.front().second->design.memories.front();
  for (std::size_t place = 0; place < mean.size(); ++place) {
    double strength = 0;
    std::vector<double> shares(mean[place].shares.size());
    for (const auto& [person, test] : members) {
      const models::Exemplar& own = test->design.memories.front()[place];
      strength += own.strength;
      std::ranges::transform(shares, own.shares, shares.begin(), std::plus());
    }
    for (double& share : shares) share /= members.size();
    mean[place] = {mean[place].features, shares, strength / members.size()};
  }
  return mean;
}

// The test that the members took together, and a row of `trials` for each item and response.
TestTaken pool_test(const Members& members, std::vector<Trial>& trials) {
  const TestTaken& first = *members.front().second;
  TestTaken pooled{.role = first.role, .segment = first.segment, .responses = first.responses, .design = first.design};
  const std::size_t responses = first.responses.size();
  std::map<models::Stimulus, std::size_t> places;
  std::map<models::Stimulus, std::pair<std::string, std::string>> known;  // each item's category and name
  for (const auto& [person, test] : members) {
    for (const models::Probe& probe : test->design.probes) places[probe.features];
    const ItemFacts facts(*person);
    for (const Trial& trial : person->trials)
      known.try_emplace(trial.features, facts.usual_category(trial), trial.item);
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
  pooled.design.memories = {mean_memory(members)};
  pooled.counts = mean_profile(pooled.members, responses);
  for (std::size_t cell = 0; cell < pooled.counts.size(); ++cell) {
    const models::Stimulus& item = pooled.shown[cell / responses].features;
    trials.push_back({.role = pooled.role,
                      .segment = pooled.segment,
                      .features = item,
                      .category = known[item].first,
                      .answer = Chosen{pooled.responses[cell % responses]},
                      .count = pooled.counts[cell],
                      .item = known[item].second});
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
                                 .prototypes = first.prototypes,
                                 .task = first.task},
                 .group_size = people.size()}};
  Participant& mean = group.result.participant;
  for (const Trial& trial : first.trials) {
    if (trial.role == Role::training)
      mean.trials.push_back({.features = trial.features, .category = trial.category, .item = trial.item});
  }
  std::map<std::pair<Role, std::string>, Members> by_test;
  for (const Subject* person : people) {
    for (const TestTaken& test : person->tests) {
      if (is_test(test.role)) by_test[{test.role, test.segment}].emplace_back(&person->result.participant, &test);
    }
  }
  for (const auto& [name, members] : by_test) {
    const TestTaken& one = *members.front().second;
    if (std::ranges::any_of(members, [](const auto& member) { return member.second->adaptive; })) {
      notices.push_back(fmt::format("There is no {} in {}, because each person's items were chosen for them.",
                                    id_with_task(mean), one.title()));
      continue;
    }
    const auto belongs = [&](const Members::value_type& member) {
      return member.first->feature_names.size() == first.feature_names.size() &&
             member.first->categories == first.categories && learnt_alike(member, members.front());
    };
    const bool alike = std::ranges::all_of(members, belongs);
    if (alike && one.stage_starts.empty()) {
      group.tests.push_back(pool_test(members, mean.trials));
    } else {
      notices.push_back(fmt::format(
          "There is no {} in {}, because {}.", id_with_task(mean), one.title(),
          alike ? "what had been learnt changed between its parts" : "those people did not all learn the same items"));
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
  std::map<std::pair<std::string, std::string>, std::vector<const Subject*>> by_group;  // condition and task
  for (const Subject& person : people) {
    const Participant& participant = person.result.participant;
    if (!person.result.excluded.empty() || learnt_without_features(participant)) continue;
    by_group[{grouping == GroupMeans::all ? "" : participant.condition, participant.task}].push_back(&person);
  }
  std::vector<Subject> groups;
  for (auto& [name, members] : by_group) {
    // Sorted, so that the order of the input leaves no trace.
    std::ranges::sort(members, {}, [](const Subject* person) { return person->result.participant.id; });
    Subject group = pool_group(name.first, members, notices);
    if (!group.tests.empty()) groups.push_back(std::move(group));
  }
  return groups;
}

}  // namespace kindred
