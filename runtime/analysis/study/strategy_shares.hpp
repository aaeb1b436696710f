#pragma once

#include "models/core/random.hpp"
#include "runtime/analysis/results.hpp"

// How many people used each strategy, as opposed to how many were given its label.
namespace kindred {

// In the order of Confusion's columns: first model, second model, comparable, chance.
using LabelTally = std::array<std::size_t, 4>;

// The labels of several people, and of those simulated on their items.
struct LabelPool {
  std::array<std::string, 3> strategies;
  LabelTally labels{};
  Confusion confusion{};

  void add(const PhaseResult& test);  // which has a permutation label and checks
};

struct StrategyShare {
  double labelled = 0;                  // the share of people with its label; for guessing that is "chance"
  std::optional<double> corrected;      // none where the labels cannot tell it from another strategy
  Interval interval{0, 1};              // of the corrected share
  std::array<double, 4> label_rates{};  // how often its simulated users got each label
};

// In the order of Confusion's rows: first model, second model, guessing.
using StrategyShares = std::array<StrategyShare, 3>;

// The mixture of strategies under which these labels are likeliest. Needs a label, and a count in each row.
StrategyShares estimate_shares(const LabelTally& labels, const Confusion& confusion, models::StreamKey key,
                               std::size_t replicates = 2000);

// One test in one condition.
struct GroupShares {
  Role role = Role::categorization;
  std::string segment;
  std::string condition;
  std::array<std::string, 3> strategies;
  std::size_t people = 0;
  StrategyShares shares;
};

// Of the included people who have a permutation label and checks on it. Categorization comes first.
std::vector<GroupShares> strategy_shares(const StudyResult& study);

}  // namespace kindred
