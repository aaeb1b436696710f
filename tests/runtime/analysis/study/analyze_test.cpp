#include <doctest/doctest.h>

#include <cmath>

#include "models/core/errors.hpp"
#include "models/fit/search.hpp"
#include "runtime/analysis/choices/tests_taken.hpp"
#include "runtime/analysis/study/result_tables.hpp"
#include "tests/models/oracle.hpp"
#include "tests/runtime/analysis/made_up.hpp"
#include "tests/support/long_tables.hpp"

namespace kindred::made_up {
namespace {

// Every number but the predictions, which missed items add to.
std::vector<double> numbers_of(const PhaseResult& phase) {
  std::vector<double> numbers{phase.trials, phase.difference.value_or(0), phase.p_first_better.value_or(-1),
                              phase.p_second_better.value_or(-1)};
  for (const ModelResult& fit : phase.models) {
    numbers.insert(numbers.end(), {fit.nll, fit.ssd, fit.aad, fit.pva.value_or(0), fit.aic, fit.c.value_or(-1), fit.bic,
                                   fit.p_chance.value_or(-1), fit.shuffled_fits.low, fit.shuffled_fits.high});
    numbers.insert(numbers.end(), fit.weights.begin(), fit.weights.end());
    numbers.insert(numbers.end(), fit.shuffled_fits.counts.begin(), fit.shuffled_fits.counts.end());
    for (const auto& [name, value] : fit.further_parameters) numbers.push_back(value);
  }
  return numbers;
}

void check_identical(const ParticipantResult& one, const ParticipantResult& other) {
  REQUIRE(one.phases.size() == 2);
  REQUIRE(other.phases.size() == 2);
  for (const std::size_t phase : {0, 1}) {
    CHECK(numbers_of(one.phases[phase]) == numbers_of(other.phases[phase]));
    CHECK(one.phases[phase].strategy == other.phases[phase].strategy);
  }
}

void check_finite(const ParticipantResult& result) {
  for (const PhaseResult& phase : result.phases) {
    CHECK(std::ranges::all_of(numbers_of(phase), [](double number) { return std::isfinite(number); }));
    for (const ModelResult& fit : phase.models) {
      for (const ItemPrediction& prediction : fit.predictions) {
        CHECK(prediction.probabilities.at(0) + prediction.probabilities.at(1) == doctest::Approx(1));
        CHECK(std::isfinite(prediction.log_summed_similarity.value()));
      }
    }
  }
}

void check_reported_fit(const ModelResult& fit, const TestTaken& test) {
  INFO(test.title(), ", ", fit.model);
  oracle::Values values(fit.further_parameters.begin(), fit.further_parameters.end());
  if (fit.c) values["c"] = *fit.c;
  for (std::size_t k = 0; k < fit.weights.size(); ++k) values[models::weight_name(k)] = fit.weights[k];
  const oracle::Prediction expected = oracle::predict(fit.model, test.design, values);
  CHECK(std::abs(fit.nll - expected.nll(test.counts)) < 1e-8);
  REQUIRE(fit.predictions.size() == test.design.probes.size());
  for (std::size_t probe = 0; probe < fit.predictions.size(); ++probe) {
    CHECK(std::abs(fit.predictions[probe].probabilities[0] - std::exp(expected.log_probabilities[2 * probe])) < 1e-9);
  }
}

void check_reported_fits(const ParticipantResult& result) {
  const std::vector<TestTaken> tests = tests_taken(result.participant);
  REQUIRE(tests.size() == result.phases.size());
  for (std::size_t test = 0; test < tests.size(); ++test) {
    for (const ModelResult& fit : result.phases[test].models) check_reported_fit(fit, tests[test]);
  }
}

TEST_CASE("Results depend on the seed, but not on threads, row order or who else is analysed") {
  // Enough shuffles for several batches.
  const SettingTexts settings{{"models", "prototype,exemplar"}, {"permutations", "300"}, {"threads", "1"}};
  const ParticipantResult alone = analyzed(learner("P"), settings);
  for (const char* threads : {"2", "7"}) {
    const Dataset data{.participants = {learner("Q"), learner("P"), learner("R")}, .settings = settings};
    check_identical(analyze(data, {{"threads", threads}}, {}).participants.at(1), alone);
  }

  Participant reordered = learner("P");
  std::ranges::reverse(reordered.trials);  // its training rows only list the items
  check_identical(analyzed(reordered, settings), alone);
  models::RandomStream(models::StreamKey(3)).shuffle(reordered.trials);
  check_identical(analyzed(reordered, settings), alone);

  SettingTexts reseeded = settings;
  reseeded["seed"] = "2";
  const PhaseResult other = analyzed(learner("P"), reseeded).phases.at(1);
  CHECK(other.models[0].nll == alone.phases[1].models[0].nll);
  CHECK(other.models[0].shuffled_fits.counts != alone.phases[1].models[0].shuffled_fits.counts);
}

TEST_CASE("Every model's reported parameters give its reported fit") {
  const char* models =
      "additive-prototype+guess,additive-exemplar+bias,low-sensitivity,twin-sensitivity+guess,mixture,"
      "blend+gamma,rule,exemplar+softmax";
  for (const char* loss : {"nll", "ssd"}) {
    Participant participant = learner("P");
    std::erase_if(participant.trials, [](const Trial& trial) { return trial.role == Role::recognition; });
    const ParticipantResult result = analyzed(participant, {{"models", models}, {"loss", loss}, {"permutations", "3"}});
    REQUIRE(result.phases.at(0).models.size() == 8);
    check_finite(result);
    check_reported_fits(result);
  }
}

TEST_CASE("Recognition can borrow categorization's weights, or share them in a joint fit") {
  const auto fitted = [](const char* how) {
    return analyzed(learner("P"), {{"recognition-fit", how}, {"permutations", "4"}});
  };
  const ParticipantResult separate = fitted("separate");
  const ParticipantResult borrowed = fitted("categorization-weights");
  const ParticipantResult joint = fitted("joint");
  check_reported_fits(borrowed);
  check_reported_fits(joint);
  for (const std::size_t model : {0, 1}) {
    const auto total = [&](const ParticipantResult& result) {
      return result.phases[0].models[model].nll + result.phases[1].models[model].nll;
    };
    // Each way can do all that the next can.
    CHECK(total(separate) <= total(joint) + 1e-4);
    CHECK(total(joint) <= total(borrowed) + 1e-4);
    CHECK(borrowed.phases[1].models[model].nll == separate.phases[1].models[model].nll);
    for (const ParticipantResult* result : {&borrowed, &joint}) {
      const ModelResult& recognition = result->phases[0].models[model];
      CHECK(recognition.weights == result->phases[1].models[model].weights);
      CHECK(recognition.c != result->phases[1].models[model].c);
      CHECK(recognition.free_parameters == 2);
      CHECK(recognition.shuffled_fits.high > recognition.shuffled_fits.low + 0.05);
    }
  }
}

TEST_CASE("Missed trials count as dropped rows, and repeated training as one item on request") {
  Participant missing = learner("P");
  for (std::size_t row = 10; row < missing.trials.size(); ++row) {
    if (row % 7 == 0 || missing.trials[row].features == item(5)) missing.trials[row].answer = Chosen{};
  }
  Participant dropped = missing;
  std::erase_if(dropped.trials,
                [](const Trial& trial) { return trial.role != Role::training && trial.response().empty(); });
  dropped.trials.insert(dropped.trials.begin(), 3, Trial(dropped.trials.front()));
  const ParticipantResult result = analyzed(missing, {{"permutations", "20"}});
  check_identical(result, analyzed(dropped, {{"permutations", "20"}, {"exemplar-strength", "equal"}}));
  CHECK(result.phases[0].models[0].predictions.size() == 32);
}

TEST_CASE("Reported parameters give the reported fit, within max-c, and AIC and BIC count n - 1 weights") {
  for (const int max_c : {2, 700}) {
    const ParticipantResult result = analyzed(learner("P"), {{"max-c", std::to_string(max_c)}});
    check_reported_fits(result);
    for (const PhaseResult& phase : result.phases) {
      for (const ModelResult& fit : phase.models) {
        const int parameters = 5 + (phase.role == Role::recognition) + (fit.model == "exemplar+gamma");
        CHECK(fit.c.value() <= max_c);
        CHECK(fit.aic == doctest::Approx(2 * fit.nll + 2 * parameters));
        CHECK(fit.bic == doctest::Approx(2 * fit.nll + std::log(64) * parameters));
      }
    }
  }
}

TEST_CASE("Constant, copied and mirrored features are named, add no parameter and change no fit") {
  Participant padded = learner("P");
  padded.feature_names.insert(padded.feature_names.begin(), "still");
  padded.feature_names.insert(padded.feature_names.end(), {"twin", "mirror"});
  for (Trial& trial : padded.trials) {
    trial.features.change([](models::Stimulus& item) {
      item.insert(item.end(), {item[0], 1 - item[3]});
      item.insert(item.begin(), 1);
    });
  }
  const ParticipantResult plain = analyzed(learner("P"));
  const ParticipantResult result = analyzed(padded);
  check_reported_fits(result);
  for (const std::size_t test : {0, 1}) {
    const PhaseResult& phase = result.phases.at(test);
    for (const char* name : {"still", "twin", "mirror"}) {
      CHECK(std::ranges::any_of(phase.notices, [&](const std::string& text) { return text.find(name) != text.npos; }));
    }
    for (std::size_t model = 0; model < phase.models.size(); ++model) {
      const ModelResult& fit = phase.models[model];
      INFO(test, " ", fit.model);
      CHECK(fit.free_parameters == plain.phases[test].models[model].free_parameters);
      CHECK(std::abs(fit.nll - plain.phases[test].models[model].nll) < models::fit_accuracy);
      CHECK(fit.weights[0] == 0);
      CHECK(fit.weights[1] == fit.weights[6]);
    }
  }
}

TEST_CASE("Someone who answers against the prototypes has c = 0 and equal weights") {
  Participant contrary = trained("P");
  for (std::size_t bits = 0; bits < 32; ++bits) {
    contrary.trials.push_back(answer(Role::categorization, item(bits), std::ranges::count(item(bits), 1.0) < 3));
  }
  const PhaseResult phase = analyzed(contrary, {{"permutations", "30"}}).phases.at(0);
  CHECK(phase.models[0].nll == doctest::Approx(32 * std::log(2)));
  CHECK(phase.models[0].c == 0.0);
  CHECK(phase.models[0].weights == std::vector(5, 0.2));
  CHECK(phase.models[0].p_chance == 1.0);
  CHECK(phase.strategy == chance_label);
  CHECK(phase.strategy_aic == chance_label);
}

TEST_CASE("Excluded participants are marked with the reason, and still fitted") {
  const auto reason = [](const Participant& participant, SettingTexts settings = {}) {
    settings["models"] = "prototype";
    const ParticipantResult result = analyzed(participant, settings);
    CHECK(result.phases.size() == 2);
    return result.excluded;
  };
  Participant unfinished = learner("P");
  unfinished.finished = false;
  CHECK(reason(unfinished) == "did not finish");
  CHECK(reason(unfinished, {{"exclude-unfinished", "false"}}).empty());

  Participant slow = learner("P");
  slow.trials.resize(slow.trials.size() - 4);  // leaves 60 categorization trials
  for (Trial& trial : std::span(slow.trials).last(18)) trial.answer = Chosen{};
  CHECK(reason(slow).empty());  // exactly 30%
  std::span(slow.trials).last(19).front().answer = Chosen{};
  CHECK(reason(slow) == "missed 32% of categorization");
  CHECK(reason(slow, {{"max-missed", "0.4"}}).empty());

  Participant stubborn = learner("P");
  for (Trial& trial : std::span(stubborn.trials).last(64)) trial.answer = Chosen{std::string("B")};
  CHECK(reason(stubborn) == "gave only one response in categorization");
  CHECK(reason(stubborn, {{"exclude-one-response", "false"}}).empty());
}

TEST_CASE("An interim test knows only the training before it") {
  Participant stopped = learner("P");
  stopped.prototypes = {item(31), item(0)};
  for (Trial& trial : std::span(stopped.trials).subspan(10)) trial.segment = "1";
  Participant continued = stopped;
  continued.trials.push_back({.features = item(7), .category = "B"});
  continued.trials.push_back({.features = item(1), .category = "A"});
  for (Trial trial : std::span(stopped.trials).last(64)) {
    trial.segment = "2";
    continued.trials.push_back(trial);
  }
  ParticipantResult result = analyzed(continued);
  REQUIRE(result.phases.size() == 3);
  CHECK(result.phases[2].models[0].nll == result.phases[1].models[0].nll);
  CHECK(std::abs(result.phases[2].models[1].nll - result.phases[1].models[1].nll) > 0.1);
  result.phases.pop_back();
  check_identical(result, analyzed(stopped));
}

TEST_CASE("Degenerate responses and designs give finite results and no strategy") {
  std::map<std::string, Participant> odd{{"one trial", trained("P")},
                                         {"one response", learner("P")},
                                         {"one item", learner("P")},
                                         {"constant features", learner("P")},
                                         {"identical categories", learner("P")}};
  for (const Role role : {Role::recognition, Role::categorization})
    odd["one trial"].trials.push_back(answer(role, item(3), true));
  for (Trial& trial : std::span(odd["one response"].trials).subspan(10))
    trial = answer(trial.role, trial.features, false);
  for (Trial& trial : std::span(odd["one item"].trials).subspan(10)) trial.features = item(3);
  for (Trial& trial : odd["constant features"].trials) trial.features = item(3);
  for (Trial& trial : std::span(odd["identical categories"].trials).first(10)) trial.features = item(3);
  for (const auto& example : odd) {
    INFO(example.first);
    const ParticipantResult result = analyzed(example.second, {{"permutations", "30"}});
    REQUIRE(result.phases.size() == 2);
    check_finite(result);
    check_reported_fits(result);
    const bool one_prototype = example.first == "constant features" || example.first == "identical categories";
    CHECK(result.phases[1].strategy == (one_prototype ? "" : chance_label));
  }
}

TEST_CASE("Missing training is refused by name, and a missing test gets a notice") {
  const auto without = [](const auto& unwanted) {
    Participant participant = learner("P7");
    std::erase_if(participant.trials, unwanted);
    return participant;
  };
  const doctest::Contains refusal("Participant P7: The category");
  CHECK_THROWS_WITH_AS(analyzed(without([](const Trial& trial) { return trial.role == Role::training; })), refusal,
                       InputError);
  CHECK_THROWS_WITH_AS(analyzed(without([](const Trial& trial) { return trial.category == "B"; })), refusal,
                       InputError);

  Participant silent = learner("P");
  for (Trial& trial : silent.trials) trial.answer = Chosen{};
  for (const Participant& participant : {trained("P"), silent}) {
    const ParticipantResult result = analyzed(participant);
    CHECK(result.phases.empty());
    CHECK_FALSE(result.notices.empty());
  }
}

TEST_CASE("Every verdict is heard before any shuffle, and hearing them changes no result") {
  Dataset data{.participants = {made_up::learner("P"), made_up::learner("P")},
               .settings = {{"permutations", "20"}, {"simulations", "2"}, {"threads", "1"}}};
  data.participants[0].task = "birds";
  data.participants[1].task = "fish";
  double done = 0;
  std::vector<double> heard;
  const auto hear = [&](std::span<const EarlyVerdict> verdicts) {
    CHECK(done == 0);
    for (const EarlyVerdict& one : verdicts) heard.push_back(one.test->verdict.value().best().probability);
  };
  const StudyResult study = analyze(data, {}, [&](double share) { done = share; }, hear);
  std::vector<double> reported;
  for (const ParticipantResult& task : study.participants) {
    for (const PhaseResult* const test : task.tests()) reported.push_back(test->verdict.value().best().probability);
  }
  CHECK(heard.size() == 4);
  CHECK(heard == reported);
  const StudyResult unheard = analyze(data, {}, {});
  for (const auto table : {fits_csv, strategies_csv, intervals_csv}) CHECK(table(study) == table(unheard));
  analyze(data, {{"simulations", "0"}}, {}, hear);
  CHECK(heard.size() == 4);
}

}  // namespace
}  // namespace kindred::made_up
