#include <doctest/doctest.h>

#include <cmath>

#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "tests/runtime/analysis/made_up.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/long_tables.hpp"

namespace kindred::made_up {
namespace {

Participant answering(const std::string& id, std::size_t trials,
                      const std::function<double(const models::Stimulus&)>& probability_of_a) {
  models::RandomStream random(models::StreamKey(7).with(id));
  Participant participant = trained(id);
  for (std::size_t trial = 0; trial < trials; ++trial)
    participant.trials.push_back(
        answer(Role::categorization, item(trial), random.uniform() < probability_of_a(item(trial))));
  return participant;
}

// The prototype model with c = 4 and w1 = 0.4.
double by_prototypes(const models::Stimulus& x) {
  return 1 / (1 + std::exp(4 - 8 * (0.4 * x[0] + 0.25 * x[1] + 0.15 * x[2] + 0.15 * x[3] + 0.05 * x[4])));
}

PhaseResult with_verdict(const Participant& person, SettingTexts settings = {}) {
  settings.insert({{"models", "prototype,exemplar"}, {"simulations", "100"}});
  return analyzed(person, settings).phases.back();
}

TEST_CASE("Each kind of person gets their own verdict, whatever the permutation test says") {
  const PhaseResult learner = with_verdict(answering("P", 3200, by_prototypes), {{"permutations", "100"}});
  CHECK(learner.verdict->best().name == "prototype");
  CHECK(learner.reliability() == learner.verdict->best().probability);
  CHECK(learner.verdict->describes_the_answers());

  for (const bool reversed : {false, true}) {
    const auto by_third = [&](const models::Stimulus& x) { return (x[2] == 1) != reversed ? 0.9 : 0.1; };
    const PhaseResult watcher = with_verdict(answering("R", 192, by_third), {{"permutations", "100"}});
    CHECK(watcher.verdict->best().name == "rule");
    CHECK(watcher.verdict->rule_feature == 2);
    CHECK(watcher.verdict->rule_reversed == reversed);
    if (!reversed) CHECK(watcher.reliability().value_or(0) < 0.5);
  }
  CHECK(with_verdict(answering("G", 64, [](const auto&) { return 0.7; })).verdict->best().name == "chance");

  const auto by_parity = [](const models::Stimulus& x) { return x[0] == x[1] ? 0.95 : 0.05; };
  CHECK_FALSE(with_verdict(answering("X", 64, by_parity)).verdict->describes_the_answers());
}

// The categories lie along the diagonal. One answer in ten is wrong.
Participant on_a_plane(int categories, bool by_one_feature, models::RandomStream& random) {
  Participant person{.id = "P", .feature_names = {"x", "y"}};
  const auto name = [](int category) { return std::string(1, static_cast<char>('A' + category)); };
  for (int category = 0; category < categories; ++category) person.categories.push_back(name(category));
  for (int trial = 0; trial < 24; ++trial) {
    const double centre = trial % categories + 0.5;
    person.trials.push_back({.features = {centre + random.uniform(-0.4, 0.4), centre + random.uniform(-0.4, 0.4)},
                             .category = name(trial % categories)});
  }
  for (int trial = 0; trial < 150; ++trial) {
    const models::Stimulus x{random.uniform(0, categories), random.uniform(0, categories)};
    const int chosen = static_cast<int>(by_one_feature ? x[1] : (x[0] + x[1]) / 2);
    const int given = random.uniform() < 0.9 ? chosen : (chosen + 1) % categories;
    person.trials.push_back({.role = Role::categorization, .features = x, .answer = Chosen{name(given)}});
  }
  return person;
}

TEST_CASE("Rules are found on continuous features and among three categories; recognition offers none") {
  constexpr int people = 6;
  models::RandomStream random(models::StreamKey(3));
  for (const int categories : {2, 3}) {
    INFO(categories, " categories");
    double mean = 0;
    for (int person = 0; person < people; ++person) {
      const Verdict verdict = with_verdict(on_a_plane(categories, true, random)).verdict.value();
      mean += verdict.find("rule")->probability / people;
      CHECK(verdict.rule_feature == 1);
    }
    CHECK(mean > 0.2);  // on two features, a model that attends to one takes much of the rest
    const Verdict both = with_verdict(on_a_plane(categories, false, random)).verdict.value();
    CHECK(both.find("rule")->probability + both.find("chance")->probability < 0.01);
  }
  CHECK(analyzed(learner("P"), {{"simulations", "5"}}).phases.at(0).verdict->find("rule") == nullptr);
}

TEST_CASE("Posterior intervals cover the generating parameters, and error-free answers give a modest c") {
  std::size_t covered = 0;
  constexpr std::size_t people = 30;
  for (std::size_t person = 0; person < people; ++person) {
    const ModelResult fit =
        with_verdict(answering(std::to_string(person), 640, by_prototypes), {{"models", "prototype,rule"}}).models[0];
    for (const auto& [name, truth] : {std::pair("c", 4.0), {"w1", 0.4}}) {
      const Interval interval = fit.posterior_of(name)->interval;
      covered += interval.low < truth && truth < interval.high ? 1 : 0;
      CHECK(interval.high - interval.low < 1.5 * truth);
    }
  }
  CHECK(covered >= 2 * people * 0.8);

  const auto by_majority = [](const models::Stimulus& x) { return std::ranges::count(x, 1.0) > 2 ? 1.0 : 0.0; };
  const ModelResult perfect = with_verdict(answering("P", 32, by_majority)).models[0];
  CHECK(perfect.posterior_of("c")->median < std::min(50.0, perfect.c.value()));
}

TEST_CASE("Held-out items are really held out: a guesser is predicted no better than chance") {
  double accuracy = 0;
  for (std::size_t person = 0; person < 20; ++person) {
    models::RandomStream random{models::StreamKey(person)};
    Participant guesser = trained(std::to_string(person));
    // Each item always gets the same answer, so a fit that had seen any of its trials would have an edge.
    for (std::size_t bits = 0; bits < 32; bits += 3)
      guesser.trials.insert(guesser.trials.end(), 4, answer(Role::categorization, item(bits), random.below(2) == 0));
    accuracy += with_verdict(guesser, {{"simulations", "5"}}).models[1].cross_validation->accuracy / 20;
  }
  CHECK(accuracy < 0.57);
}

TEST_CASE("Verdicts and shares depend neither on threads nor on order, and change no permutation test") {
  std::vector people{learner("P"), learner("Q"), learner("R"), learner("S")};
  people[0].condition = people[1].condition = "one";
  const auto run = [&](const char* threads, const char* simulations) {
    return analyze({.participants = people},
                   {{"permutations", "30"}, {"threads", threads}, {"simulations", simulations}}, {});
  };
  const StudyResult one = run("1", "20");
  const StudyResult several = run("5", "20");
  CHECK(strategies_csv(one) == strategies_csv(several));
  CHECK(intervals_csv(one) == intervals_csv(several));
  const StudyResult without = run("1", "0");
  CHECK(without.participants[0].phases[1].p_first_better == one.participants[0].phases[1].p_first_better);
  CHECK((!without.participants[0].phases[1].verdict && without.shares.empty()));
  std::ranges::reverse(people);
  const StudyResult reversed = run("5", "20");
  CHECK(shares_csv(one) == shares_csv(reversed));
  CHECK(share_differences_csv(one) == share_differences_csv(reversed));
}

TEST_CASE("Conditions with other strategies are found to differ, and excluded people reach no share") {
  std::vector<Participant> people;
  for (const std::string condition : {"a", "b", "c"}) {
    const auto by_first = [&](const models::Stimulus& x) { return condition == "c" ? 0.5 : 0.1 + 0.8 * x[0]; };
    for (int person = 0; person < 8; ++person)
      people.emplace_back(answering(condition + std::to_string(person), 64, by_first)).condition = condition;
  }
  people.emplace_back(answering("one response", 64, [](const auto&) { return 1.0; })).condition = "a";
  const StudyResult study = analyze({.participants = people}, {{"permutations", "0"}, {"simulations", "20"}}, {});
  const TestShares& shares = study.shares.at(0);
  CHECK(shares.groups.at(0).people == 8);
  CHECK(shares.groups[0].shares.at(2).share > 0.6);
  CHECK(shares.groups.at(2).shares.at(3).share > 0.6);
  for (const ShareDifference& pair : shares.differences)
    CHECK((pair.other_condition == "c" ? pair.probability > 0.95 : pair.probability < 0.3));
}

TEST_CASE("Verdicts are right for people of four strategies whom another program simulated" *
          doctest::skip(testing::lacks_reference_data())) {
  const auto table = testing::reference_data("four-strategies/trials.csv");
  const StudyResult study =
      analyze(read_inputs(std::vector{table}), {{"permutations", "0"}, {"simulations", "50"}}, {});
  std::map<std::string, std::pair<double, double>> right_of;
  for (const ParticipantResult& result : study.participants) {
    const std::string truth = result.participant.id.substr(0, result.participant.id.find('-'));
    for (const std::string& group : {truth, std::string("all")}) {
      right_of[group].first +=
          result.phases.at(0).verdict->best().name == (truth == "guess" ? "chance" : truth) ? 1 : 0;
      ++right_of[group].second;
    }
  }
  CHECK(right_of.at("all").first >= 0.85 * right_of.at("all").second);
  CHECK(right_of.at("rule").first >= 0.95 * right_of.at("rule").second);
}

}  // namespace
}  // namespace kindred::made_up
