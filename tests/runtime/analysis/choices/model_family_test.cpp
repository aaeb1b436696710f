#include <doctest/doctest.h>

#include <cmath>

#include "models/core/errors.hpp"
#include "runtime/common/text.hpp"
#include "tests/runtime/analysis/made_up.hpp"

namespace kindred::made_up {
namespace {

// How often a two-feature item was called A, and how often B.
struct Tally {
  std::size_t bits;
  double first;
  double second;
};

// Trained on 11 (A) and 00 (B).
Participant tallied(std::string id, const std::vector<Tally>& tallies) {
  Participant participant{.id = std::move(id), .feature_names = {"f1", "f2"}, .categories = {"A", "B"}};
  participant.trials = {{.features = {1, 1}, .category = "A"}, {.features = {0, 0}, .category = "B"}};
  for (const Tally& tally : tallies) {
    for (const bool first : {true, false}) {
      Trial trial = answer(Role::categorization, item(tally.bits, 2), first);
      trial.count = first ? tally.first : tally.second;
      if (trial.count > 0) participant.trials.push_back(trial);
    }
  }
  return participant;
}

bool mentions(const std::vector<std::string>& notices, std::string_view words) {
  return std::ranges::any_of(notices, [&](const std::string& text) { return text.find(words) != text.npos; });
}

// Empty if the analysis goes ahead.
std::string refusal(const Participant& participant, const SettingTexts& settings) {
  try {
    analyzed(participant, settings);
  } catch (const InputError& error) {
    return ascii_lower(error.what());
  }
  return {};
}

TEST_CASE("SSD, AAD and PVA are those worked by hand, and each item counts once whatever its trials") {
  // With one feature attended and c = log 3, the model predicts 3/4, 3/4, 1/4 and 1/4.
  const Participant person = tallied("P", {{3, 10, 0}, {1, 1, 1}, {2, 1, 3}, {0, 0, 5}});
  const ModelResult fit =
      analyzed(person, {{"models", "prototype"}, {"loss", "ssd"}, {"fix", "w1=1,c=1.0986122886681098"}})
          .phases.at(0)
          .models.at(0);
  CHECK(fit.free_parameters == 0);
  CHECK(fit.ssd == doctest::Approx(3.0 / 16));
  CHECK(fit.fit == doctest::Approx(fit.ssd));
  CHECK(fit.aad == doctest::Approx(3.0 / 16));
  CHECK(fit.pva.value() == doctest::Approx(100 * (1 - (3.0 / 16) / (35.0 / 64))));
  CHECK(fit.nll == doctest::Approx(-19 * std::log(0.75) - 2 * std::log(0.25)));
}

TEST_CASE("Each loss is lowest where it is the one minimised") {
  const PhaseResult likelihood = analyzed(learner("P")).phases.at(1);
  const PhaseResult squares = analyzed(learner("P"), {{"loss", "ssd"}}).phases.at(1);
  for (std::size_t model = 0; model < 3; ++model) {
    CHECK(likelihood.models.at(model).nll < squares.models.at(model).nll);
    CHECK(squares.models.at(model).ssd < likelihood.models.at(model).ssd);
  }
}

TEST_CASE("Meaningless models and impossible fixed values are refused with the reason") {
  const Participant binary = tallied("P", {{3, 4, 1}, {1, 3, 2}, {2, 2, 3}, {0, 1, 4}});
  Participant continuous = binary;
  for (Trial& trial : continuous.trials) trial.features = {2.5 * trial.features[0] + 0.2, trial.features[1]};
  Participant three = binary;
  three.categories.emplace_back("C");
  three.trials.insert(three.trials.begin(), {.features = {1, 0}, .category = "C"});

  const auto check = [](const Participant& person, const SettingTexts& settings, const std::string& reason) {
    const std::string message = refusal(person, settings);
    CHECK_MESSAGE(message.find(reason) != message.npos, settings.begin()->second, " gave: ", message);
  };
  for (const char* model : {"additive-prototype", "additive-exemplar", "mixture", "rule"}) {
    check(continuous, {{"models", model}}, "0 or 1");
  }
  check(three, {{"models", "rule"}}, "two categories");
  for (const char* model : {"prototype+gamma", "twin-sensitivity+gamma"}) check(binary, {{"models", model}}, "gamma");
  for (const char* model : {"mixture+guess", "rule+guess"}) check(binary, {{"models", model}}, "guess");
  check(binary, {{"models", "additive-prototype"}, {"decay", "gaussian"}}, "decay");

  const std::map<std::string, std::string> bad_fixes{
      {"gama=1", "gama"},       {"w3=0.5", "w3"},         {"tau=1", "tau"},     {"c", "c"},
      {"c=high", "high"},       {"c=-1", "700"},          {"c=701", "700"},     {"w1=1.5", "w1"},
      {"w1=0.7,w2=0.7", "sum"}, {"w1=0.2,w2=0.2", "sum"}, {"gamma=101", "100"}, {"c=1,c=2", "once"}};
  for (const auto& [fix, reason] : bad_fixes) check(binary, {{"fix", fix}}, reason);
  check(binary, {{"fix", "bias=0.7,bias_2=0.7"}, {"models", "exemplar+bias"}}, "sum");
  check(binary, {{"fix", "feature=1.5"}, {"models", "rule"}}, "feature");
  check(binary, {{"fix", "c=5"}, {"models", "low-sensitivity"}}, "3");
  CHECK(refusal(binary, {{"fix", "w1=0.3,w2=0.7,gamma=2"}}).empty());
}

TEST_CASE("A model without a recognition form skips that test with a notice") {
  for (const char* model :
       {"additive-prototype", "twin-sensitivity", "mixture", "rule", "exemplar+bias", "exemplar+softmax"}) {
    INFO(model);
    const ParticipantResult result =
        analyzed(learner("P"), {{"models", std::string(model) + ",blend+guess"}, {"permutations", "3"}});
    REQUIRE(result.phases.size() == 2);
    REQUIRE(result.phases[0].models.size() == 1);
    CHECK(result.phases[0].models[0].model == "blend+guess");
    CHECK(result.phases[1].models.size() == 2);
    CHECK((mentions(result.notices, model) || mentions(result.phases[0].notices, model)));
  }
  const ParticipantResult alone = analyzed(learner("P"), {{"models", "rule"}, {"permutations", "3"}});
  CHECK(alone.phases.back().models.size() == 1);
}

TEST_CASE("A training trial is predicted from the items shown before it, and no others") {
  Participant person = tallied("P", {});
  person.prototypes = {{1, 1}, {0, 0}};
  const auto train = [&](models::Stimulus features, const char* category, const char* response) {
    person.trials.push_back({.features = std::move(features), .category = category, .answer = Chosen{response}});
  };
  train({1, 0}, "A", "B");  // knows 11 and 00
  train({1, 0}, "A", "A");  // and now 10
  train({0, 1}, "B", "B");
  train({1, 0}, "A", "A");  // and now 01
  // Each differing feature halves the similarity.
  SettingTexts settings{{"models", "exemplar"}, {"segments", "1"}, {"fix", "w1=0.5,c=1.3862943611198906"}};
  const PhaseResult phase = analyzed(person, settings).phases.at(0);
  CHECK(phase.trials == 4);
  CHECK(phase.models.at(0).nll == doctest::Approx(-std::log(0.5 * 0.75 * (0.5 / 1.5) * (2.5 / 3.25))));
  settings["exemplar-strength"] = "equal";
  CHECK(analyzed(person, settings).phases.at(0).models.at(0).nll ==
        doctest::Approx(-std::log(0.5 * 0.75 * 0.4 * (2.0 / 3))));
}

StudyResult averaged(std::vector<Participant> people, const char* groups, const char* permutations) {
  return analyze({.participants = std::move(people)}, {{"group-means", groups}, {"permutations", permutations}}, {});
}

TEST_CASE("A group's profile is the mean of each person's proportions, however many trials each had") {
  std::vector people{tallied("P", {{3, 90, 10}, {0, 10, 90}}), tallied("Q", {{3, 1, 1}, {0, 1, 3}}),
                     tallied("R", {{3, 1, 9}, {0, 4, 6}})};
  people[2].condition = "other";
  CHECK(averaged(people, "off", "0").group_means.empty());
  const auto observed = [](const ParticipantResult& group, std::size_t item) {
    return group.phases.at(0).models.at(0).predictions.at(item).observed[0];
  };
  const ParticipantResult all = averaged(people, "all", "0").group_means.at(0);
  CHECK(all.group_size == 3);
  CHECK(observed(all, 0) == doctest::Approx(0.25));
  CHECK(observed(all, 1) == doctest::Approx(0.5));
  const ParticipantResult first = averaged(people, "conditions", "0").group_means.at(0);
  CHECK(first.group_size == 2);
  CHECK(observed(first, 1) == doctest::Approx(0.7));

  people[2].finished = false;
  CHECK(averaged(people, "all", "0").group_means.at(0).group_size == 2);
}

TEST_CASE("A group's responses are shuffled within each person") {
  // Neither person's responses can change under their own shuffles; pooled, they would.
  const StudyResult study =
      analyze({.participants = {tallied("P", {{3, 20, 0}, {0, 1, 0}}), tallied("Q", {{3, 0, 1}, {0, 0, 20}})}},
              {{"group-means", "all"}, {"permutations", "50"}, {"exclude-one-response", "false"}}, {});
  for (const ModelResult& fit : study.group_means.at(0).phases.at(0).models) {
    CHECK(fit.p_chance == 1.0);
    CHECK(fit.shuffled_fits.low == doctest::Approx(fit.fit).epsilon(0.05));
  }
}

TEST_CASE("Groups of guessers seldom beat chance, and a group of learners does") {
  constexpr int groups = 60;
  models::RandomStream random(models::StreamKey(7));
  std::vector<Participant> people;
  for (int number = 0; number < 4 * groups; ++number) {
    Participant& person = people.emplace_back(trained(std::to_string(number)));
    person.condition = std::to_string(number / 4);
    const double rate = random.uniform(0.3, 0.8);
    for (std::size_t bits = 0; bits < 32; ++bits)
      person.trials.push_back(answer(Role::categorization, item(bits), random.uniform() < rate));
  }
  const StudyResult study = averaged(people, "conditions", "19");
  REQUIRE(study.group_means.size() == groups);
  const auto at_most = [&](double alpha) {
    return std::ranges::count_if(study.group_means, [&](const ParticipantResult& group) {
      return group.phases.at(0).models.at(0).p_chance.value() <= alpha;
    });
  };
  // Three standard errors.
  CHECK(at_most(0.05) <= 8);
  CHECK(std::abs(at_most(0.5) - 30) <= 12);
  const StudyResult learners = averaged({learner("P"), learner("Q"), learner("R")}, "all", "19");
  CHECK(learners.group_means.at(0).phases.back().models.at(0).p_chance == 0.05);
}

}  // namespace
}  // namespace kindred::made_up
