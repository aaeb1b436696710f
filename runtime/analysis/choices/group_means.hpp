#pragma once

#include "runtime/analysis/choices/tests_taken.hpp"
#include "runtime/analysis/results.hpp"

namespace kindred {

// A participant or a group's mean, with what there is to fit.
struct Subject {
  ParticipantResult result;
  std::vector<TestTaken> tests;
  std::vector<TestTaken> judged;  // a group has none
};

// The mean profile of each condition or of everyone, leaving out those who are excluded. A group that has none, because
// its members learnt different items, gets a notice instead.
std::vector<Subject> group_means(std::span<const Subject> people, GroupMeans grouping,
                                 std::vector<std::string>& notices);

// Each probe's mean response proportions over the members who answered it, times all their responses to it.
models::Counts mean_profile(std::span<const models::Counts> members, std::size_t responses);

}  // namespace kindred
