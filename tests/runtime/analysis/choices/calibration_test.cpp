#include <doctest/doctest.h>

#include <cmath>

#include "models/fit/search.hpp"
#include "tests/runtime/analysis/made_up.hpp"

namespace kindred::made_up {
namespace {

// Gives the first response at one rate, whatever the item. Items come unequally often, so shuffles seldom tie.
Participant guesser(std::size_t number, double rate) {
  Participant participant = trained(std::to_string(number));
  models::RandomStream random(models::StreamKey(2).with(number));
  for (const Role role : {Role::recognition, Role::categorization}) {
    for (int trial = 0; trial < 60; ++trial) {
      models::Stimulus shown = item(random.below(32));
      participant.trials.push_back(answer(role, std::move(shown), random.uniform() < rate));
    }
  }
  return participant;
}

struct NullSample {
  std::vector<double> p_values;
  double beyond_ties = 1;  // the share of results that are more extreme than the tied ones
  double tied = 0;         // these get too large a p-value, which is the safe side
};

void check_uniform(const NullSample& sample) {
  const double size = sample.p_values.size();
  for (const double alpha : {0.05, 0.1, 0.25, 0.5}) {
    const double share = std::ranges::count_if(sample.p_values, [&](double p) { return p <= alpha; }) / size;
    const double error = 3.5 * std::sqrt(alpha * (1 - alpha) / size);
    INFO("alpha ", alpha, ", share ", share);
    CHECK(share < alpha + error);
    CHECK(share > alpha - error - std::clamp(alpha - sample.beyond_ties, 0.0, sample.tied));
  }
}

// The p-values for one model being the better. Differences of zero are all tied.
NullSample side_sample(std::span<const PhaseResult> phases, bool first) {
  NullSample sample{.beyond_ties = 0};
  for (const PhaseResult& phase : phases) {
    sample.p_values.push_back((first ? phase.p_first_better : phase.p_second_better).value());
    const double lead = (phase.models[1].fit - phase.models[0].fit) * (first ? 1 : -1);
    if (lead > models::fit_accuracy) sample.beyond_ties += 1.0 / phases.size();
    if (std::abs(lead) <= models::fit_accuracy) sample.tied += 1.0 / phases.size();
  }
  CHECK(sample.beyond_ties > 0.1);
  return sample;
}

void check_calibration(std::span<const PhaseResult> phases) {
  for (const bool first : {true, false}) {
    INFO(name_of(phases[0].role), ", ", phases[0].models[first ? 0 : 1].model);
    NullSample against_chance;
    for (const PhaseResult& phase : phases)
      against_chance.p_values.push_back(phase.models[first ? 0 : 1].p_chance.value());
    check_uniform(against_chance);
    INFO("better than the other model");
    check_uniform(side_sample(phases, first));
  }
}

// With 19 shuffles, each alpha is a p-value that can occur. Fits at c = 0 do tie, but they are the worst fits of all
// and fewer than half, so the p-values against chance get no allowance. The two models also tie with each other
// in over half of the categorization tests; side_sample allows for that.
TEST_CASE("Guessers, biased ones included, get p <= alpha a share alpha of the time") {
  constexpr std::size_t guessers = 400;
  std::size_t number = 0;
  for (const double rate : {0.5, 0.8}) {
    CAPTURE(rate);
    Dataset data;
    while (data.participants.size() < guessers) data.participants.push_back(guesser(number++, rate));
    const StudyResult study = analyze(std::move(data), {{"permutations", "19"}, {"simulations", "0"}}, {});
    std::map<Role, std::vector<PhaseResult>> by_role;
    for (const ParticipantResult& result : study.participants) {
      for (const PhaseResult& phase : result.phases) by_role[phase.role].push_back(phase);
    }
    check_calibration(by_role.at(Role::recognition));
    check_calibration(by_role.at(Role::categorization));
  }
}

}  // namespace
}  // namespace kindred::made_up
