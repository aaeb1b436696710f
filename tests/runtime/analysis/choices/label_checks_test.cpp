#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "tests/runtime/analysis/made_up.hpp"

namespace kindred::made_up {
namespace {

// Answers by the prototype model with a = 2, 1, 0.5, 0.5, 0: so c is 4 and w1 is 0.5.
Participant prototype_user(const std::string& id, std::size_t trials) {
  models::RandomStream random(models::StreamKey(7).with(id));
  Participant participant = trained(id);
  for (std::size_t trial = 0; trial < trials; ++trial) {
    const models::Stimulus x = item(trial);
    const double log_odds = 2 * (2 * x[0] + x[1] + 0.5 * x[2] + 0.5 * x[3]) - 4;
    participant.trials.push_back(answer(Role::categorization, x, random.uniform() < 1 / (1 + std::exp(-log_odds))));
  }
  return participant;
}

const SettingTexts checked{{"models", "prototype,exemplar"}, {"permutations", "100"}, {"simulations", "100"}};

TEST_CASE("With plenty of trials, every check points to the generating model") {
  const PhaseResult result = analyzed(prototype_user("P", 3200), checked).phases.at(0);
  const LabelChecks& checks = result.checks.value();
  CHECK(result.strategy == "prototype");
  CHECK(checks.strategy_crossfit == "prototype");
  CHECK(checks.reliability > 0.9);
  CHECK(checks.difference == doctest::Approx(result.models[1].nll - result.models[0].nll));
  CHECK(checks.first_wins > 0.9);
  CHECK(checks.difference_interval.low < checks.difference);
  CHECK(checks.difference_interval.high > checks.difference);
  CHECK(checks.log_bayes_factor > 3 * checks.log_bayes_factor_error);
  CHECK(result.models[0].cross_validation->brier < result.models[1].cross_validation->brier);
  for (const auto& labels : checks.confusion)
    CHECK(std::accumulate(labels.begin(), labels.end(), std::size_t{0}) == 20);
  CHECK(checks.confusion[0][0] > 15);
  CHECK(checks.confusion[1][1] >
        checks.confusion[0][1] + 5);  // on these items a sharp exemplar user looks much the same
  CHECK(checks.confusion[2][3] > 15);
}

TEST_CASE("Bootstrap intervals cover the generating parameters about as often as they say") {
  std::size_t covered = 0;
  constexpr std::size_t people = 40;
  for (std::size_t person = 0; person < people; ++person) {
    const ModelResult fit =
        analyzed(prototype_user(std::to_string(person), 320), {{"models", "prototype,rule"}, {"simulations", "100"}})
            .phases.at(0)
            .models[0];
    const std::map<std::string, Interval> intervals(fit.intervals.begin(), fit.intervals.end());
    for (const auto& [name, truth] : {std::pair("c", 4.0), {"w1", 0.5}}) {
      covered += intervals.at(name).low < truth && truth < intervals.at(name).high ? 1 : 0;
    }
    CHECK(intervals.at("w1").high - intervals.at("w1").low < 0.3);
  }
  CHECK(covered >= 2 * people * 0.8);
}

TEST_CASE("Where a larger c would fit as well, its interval reaches the bound") {
  for (const bool perfect : {true, false}) {
    Participant person = trained("P");
    // The first two features decide outright if they agree. Otherwise the third does, or else it is a toss-up.
    for (std::size_t trial = 0; trial < 64; ++trial) {
      const models::Stimulus x = item(trial);
      person.trials.push_back(answer(Role::categorization, x,
                                     x[0] == x[1] ? x[0] == 1
                                     : perfect    ? x[2] == 1
                                                  : trial < 32));
    }
    const ModelResult fit =
        analyzed(person, {{"models", "prototype,exemplar"}, {"simulations", "40"}}).phases.at(0).models[0];
    CHECK(fit.intervals.at(0).first == "c");
    CHECK(fit.intervals.at(0).second.high == doctest::Approx(700));
  }
}

TEST_CASE("Held-out items are really held out: a guesser is predicted no better than chance") {
  double accuracy = 0;
  for (std::size_t person = 0; person < 20; ++person) {
    models::RandomStream random{models::StreamKey(person)};
    Participant guesser = trained(std::to_string(person));
    // Each item always gets the same answer, so a fit that had seen any of its trials would have an edge.
    for (std::size_t bits = 0; bits < 32; bits += 3) {
      guesser.trials.insert(guesser.trials.end(), 4, answer(Role::categorization, item(bits), random.below(2) == 0));
    }
    const PhaseResult result = analyzed(guesser, {{"models", "prototype,exemplar"}, {"simulations", "5"}}).phases.at(0);
    accuracy += result.models[1].cross_validation->accuracy / 20;
    CHECK_FALSE(result.checks->reliability);
  }
  CHECK(accuracy < 0.57);
}

TEST_CASE("The checks do not depend on threads, change no label, and can be left out") {
  SettingTexts settings = checked;
  const auto run = [&](const char* name, const char* value) {
    settings[name] = value;
    return analyzed(learner("P"), settings).phases;
  };
  const auto one = run("threads", "1");
  const auto several = run("threads", "5");
  const auto without = run("simulations", "0");
  for (const std::size_t phase : {0, 1}) {
    CHECK(one[phase].checks->first_probability == several[phase].checks->first_probability);
    CHECK(one[phase].checks->log_bayes_factor == several[phase].checks->log_bayes_factor);
    CHECK(one[phase].checks->difference_interval.low == several[phase].checks->difference_interval.low);
    CHECK(one[phase].checks->confusion == several[phase].checks->confusion);
    CHECK(one[phase].p_first_better == without[phase].p_first_better);
    CHECK_FALSE(without[phase].checks);
  }
  CHECK_FALSE(analyzed(learner("P")).phases[0].checks);  // no permutations means fits only
}

}  // namespace
}  // namespace kindred::made_up
