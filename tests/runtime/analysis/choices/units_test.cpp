#include <doctest/doctest.h>

#include <cmath>

#include "runtime/analysis/choices/tests_taken.hpp"
#include "tests/models/oracle.hpp"
#include "tests/runtime/analysis/made_up.hpp"

namespace kindred::made_up {
namespace {

// Two overlapping clouds on three features, and answers that follow the nearest of them, with slips.
Participant cloud_learner(const models::Stimulus& factors) {
  models::RandomStream random(models::StreamKey(5));
  Participant participant{.id = "P", .feature_names = {"x", "y", "z"}, .categories = {"A", "B"}};
  participant.feature_names.resize(factors.size());
  const auto draw = [&](double centre) {
    models::Stimulus features;
    while (features.size() < factors.size()) features.push_back(centre + random.normal());
    return features;
  };
  for (int item = 0; item < 12; ++item)
    participant.trials.push_back({.features = draw(item % 2), .category = item % 2 == 0 ? "A" : "B"});
  for (const Role role : {Role::recognition, Role::categorization}) {
    for (int item = 0; item < 40; ++item) {
      const Trial trained = participant.trials[item % 12];
      const bool first = role == Role::recognition ? item < 24 : trained.category == "A";
      participant.trials.push_back(
          answer(role, item < 24 ? *trained.features : draw(item % 2), first != (random.uniform() < 0.15)));
    }
  }
  for (Trial& trial : participant.trials)
    trial.features.change([&](auto& item) { std::ranges::transform(item, factors, item.begin(), std::multiplies{}); });
  return participant;
}

void check_same_findings(const ParticipantResult& one, const ParticipantResult& other, const SettingTexts& texts) {
  const AnalysisSettings settings = parse_settings(texts);
  std::vector<TestTaken> tests = tests_taken(other.participant);
  for (const std::size_t test : {0, 1}) {
    const PhaseResult& expected = one.phases.at(test);
    const PhaseResult& phase = other.phases.at(test);
    CHECK(phase.strategy == expected.strategy);
    CHECK(phase.strategy_aic == expected.strategy_aic);
    for (const Candidate& candidate : expected.verdict->candidates)
      CHECK(std::abs(phase.verdict->find(candidate.name)->evidence.log_value - candidate.evidence.log_value) < 0.01);
    tests[test].design.euclidean = settings.euclidean;
    tests[test].design.gaussian = settings.gaussian;
    for (const std::size_t model : {0, 1}) {
      const ModelResult& fit = phase.models[model];
      CHECK(std::abs(fit.nll - expected.models[model].nll) < 1e-4);
      CHECK(fit.p_chance == expected.models[model].p_chance);
      CHECK(fit.at_bound == expected.models[model].at_bound);
      // The parameters are in the data's own units.
      oracle::Values values(fit.further_parameters.begin(), fit.further_parameters.end());
      values["c"] = fit.c.value();
      for (std::size_t k = 0; k < fit.weights.size(); ++k) values[models::weight_name(k)] = fit.weights[k];
      CHECK(std::abs(fit.fit - oracle::predict(fit.model, tests[test].design, values).nll(tests[test].counts)) < 1e-6);
    }
  }
}

TEST_CASE("The units of continuous features change no fit, label or verdict") {
  const std::vector<SettingTexts> analyses{{},
                                           {{"metric", "euclidean"}},
                                           {{"decay", "gaussian"}, {"max-c", "20"}},
                                           {{"metric", "euclidean"}, {"decay", "gaussian"}},
                                           {{"recognition-fit", "categorization-weights"}},
                                           {{"recognition-fit", "joint"}}};
  for (SettingTexts settings : analyses) {
    settings.insert({{"models", "prototype,exemplar"}, {"permutations", "10"}});
    for (const std::size_t features : {2, 3}) {
      const ParticipantResult plain = analyzed(cloud_learner(models::Stimulus(features, 1)), settings);
      for (models::Stimulus factors : {models::Stimulus(3, 1e-6), models::Stimulus(3, 3700), {0.01, 70, 1}}) {
        factors.resize(features);
        INFO(settings.begin()->first, ", ", features, " features, times ", factors[0], " and ", factors[1]);
        check_same_findings(plain, analyzed(cloud_learner(factors), settings), settings);
      }
    }
  }
}

TEST_CASE("Fixed weights and sensitivities are in the data's own units") {
  const auto fitted = [](double unit, const std::string& fix) {
    return analyzed(cloud_learner({unit, unit}), {{"models", "exemplar"}, {"fix", fix}}).phases.at(1).models.at(0);
  };
  CHECK(fitted(1e-4, "c=20000").nll == doctest::Approx(fitted(1, "c=2").nll));
  CHECK(fitted(1e-4, "c=20000").c == 20000);
  CHECK(fitted(1e-4, "w1=0.3").c.value() == doctest::Approx(1e4 * fitted(1, "w1=0.3").c.value()).epsilon(1e-3));
  CHECK(fitted(1e-4, "w1=0.3").weights[0] == 0.3);
}

TEST_CASE("Features with two values, and their copies, are treated alike in any units") {
  const auto recoded = [](double origin, double unit) {
    Participant participant = learner("P");
    participant.feature_names.emplace_back("mirror");
    for (Trial& trial : participant.trials) {
      models::Stimulus item = trial.features;
      item.push_back(1 - item[0]);
      for (double& value : item) value = origin + unit * value;
      trial.features = item;
    }
    return analyzed(participant).phases.at(1).models;
  };
  const std::vector<ModelResult> binary = recoded(0, 1);
  for (const double unit : {0.001, 0.1, 70.0}) {
    const std::vector<ModelResult> fits = recoded(0.3, unit);
    for (const std::size_t model : {0, 1, 2}) {
      CHECK(std::abs(fits[model].nll - binary[model].nll) < 1e-3);
      CHECK(fits[model].free_parameters == binary[model].free_parameters);
    }
  }
}

}  // namespace
}  // namespace kindred::made_up
