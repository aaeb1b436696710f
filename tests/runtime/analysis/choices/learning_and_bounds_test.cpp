#include <doctest/doctest.h>

#include <fstream>

#include "models/core/errors.hpp"
#include "runtime/analysis/study/result_tables.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "tests/runtime/analysis/made_up.hpp"
#include "tests/runtime/session/simulated/simulated_study.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/long_tables.hpp"
#include "tests/support/plain_tables.hpp"

namespace kindred::learning_and_bounds {
namespace {

std::vector<testing::PlainRow> predictions_of(const StudyResult& study, const std::string& model) {
  const testing::ScratchFolder folder;
  std::ofstream(folder / "predictions.csv", std::ios::binary) << predictions_csv(study);
  std::vector<testing::PlainRow> rows = testing::plain_rows(folder / "predictions.csv");
  std::erase_if(rows, [&](const testing::PlainRow& row) { return row.at("model") != model; });
  return rows;
}

StudyResult fitted(Dataset data, SettingTexts settings) {
  settings.insert({{"permutations", "0"}, {"simulations", "0"}});
  return analyze(std::move(data), settings, {});
}

const std::string typical_values = "c=6,phi=2,rate_a=.05,rate_w=.1,focus=9,competition=1.25,consistency=17,rate=.09";

TEST_CASE("ALCOVE and SUSTAIN give catlearn's probabilities" * doctest::skip(testing::lacks_reference_data())) {
  const auto file = testing::reference_data("learning/trials.csv");
  const StudyResult study =
      fitted(read_inputs(std::vector{file}), {{"models", "alcove,sustain"}, {"fix", typical_values}});
  const auto expected = testing::plain_rows(file);
  for (const std::string model : {"alcove", "sustain"}) {
    const auto rows = predictions_of(study, model);
    REQUIRE(rows.size() == expected.size());
    double worst = 0;
    for (std::size_t i = 0; i < rows.size(); ++i)
      worst = std::max(worst, std::abs(std::stod(rows[i].at("p_A")) - std::stod(expected[i].at("p_" + model))));
    CHECK(worst < 1e-6);
  }
}

TEST_CASE("Clipped bounds fit as well as the published ones" * doctest::skip(testing::lacks_reference_data())) {
  const auto folder = testing::reference_data("bounds");
  const StudyResult study = fitted(read_inputs(std::vector{folder / "trials.csv"}),
                                   {{"models", "one-bound,linear-bound,conjunction"}, {"z-limit", "3"}});
  std::map<std::pair<std::string, std::string>, double> ours;
  for (const ParticipantResult& block : study.participants) {
    for (const ModelResult& fit : block.phases.at(0).models) ours[{block.participant.id, fit.model}] = fit.nll;
  }
  const auto rows = testing::plain_rows(folder / "published_fits.csv");
  CHECK(std::ranges::count_if(rows, [&](const testing::PlainRow& row) {
          return ours.at({row.at("participant"), row.at("model")}) <= std::stod(row.at("nll")) + 0.01;
        }) >= 0.99 * 333);
}

// Training with answers, one of them missed, and then both tests.
Participant answering_learner() {
  Participant person = made_up::learner("P");
  for (Trial& trial : person.trials) {
    if (trial.role == Role::training && &trial != &person.trials[3]) trial.answer = Chosen{trial.category};
  }
  return person;
}

TEST_CASE("Every model of a sequence is fitted to the same answers, and predicts every trial from those before it") {
  const Participant person = answering_learner();
  const SettingTexts settings{
      {"models", "sustain,prototype,exemplar"}, {"fix", "c=6,focus=9,competition=1.25"}, {"simulations", "5"}};
  const StudyResult study = fitted({{person}}, settings);
  const std::vector<const PhaseResult*> tests = study.participants.at(0).tests();
  REQUIRE(tests.size() == 3);
  CHECK(tests[0]->role == Role::learning);
  CHECK(tests[0]->trials == 9 + 64);
  CHECK(tests[0]->verdict.value().candidates.size() == 5);
  CHECK(tests[1]->models.size() == 2);

  const auto rows = predictions_of(study, "sustain");
  REQUIRE(rows.size() == person.trials.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    CHECK(rows[i].at("phase") == name_of(person.trials[i].role));
    CHECK(rows[i].at("prediction_error").empty() == (i >= 10));
  }
  CHECK(rows[0].at("clusters") == "0");
  CHECK(rows[2].at("clusters") == "2");
  // Tests teach nothing, so an item gets the same prediction when it comes again.
  CHECK(rows[10].at("p_A") == rows[10 + 96].at("p_A"));
  for (const ModelResult& model : std::span(tests[0]->models).subspan(1)) {
    CHECK(model.predictions[1].probabilities[0] == doctest::Approx(0.5));
    CHECK(model.predictions[2].probabilities[0] > 0.5);
  }
  // After two trials, each category's only item is its prototype.
  const auto early = fitted({{person}}, {{"models", "prototype,exemplar,alcove"},
                                         {"fix", "c=6,w1=.2,w2=.2,w3=.2,w4=.2,w5=.2,rate_a=0,rate_w=.1"}});
  const std::vector<ModelResult>& fits = early.participants[0].tests()[0]->models;
  CHECK(fits[0].predictions[2].probabilities[0] == doctest::Approx(fits[1].predictions[2].probabilities[0]));
  CHECK_THROWS_AS(fitted({{person}}, {{"models", "alcove"}, {"loss", "ssd"}}), InputError);
}

TEST_CASE("Segments have predictions, and can be the blocks") {
  Participant person = answering_learner();
  person.trials.resize(10);
  CHECK_THROWS_WITH_AS(fitted({{person}}, {{"segments", "blocks"}}), doctest::Contains("no block numbers"), InputError);
  for (std::size_t i = 0; i < person.trials.size(); ++i) person.trials[i].block = i < 7 ? 1 : 2;
  const StudyResult study = fitted({{person}}, {{"segments", "blocks"}});
  const auto rows = predictions_of(study, "exemplar");
  REQUIRE(rows.size() == 8);  // the first two came before both categories had been shown
  CHECK(rows[0].at("trial") == "3");
  CHECK(rows[4].at("segment") == "1");
  CHECK(rows[5].at("segment") == "2");
  double loss = 0;
  for (const auto& row : rows)
    loss -= row.at("response").empty() ? 0 : std::log(std::stod(row.at("p_" + row.at("response"))));
  const std::vector<PhaseResult>& blocks = study.participants[0].phases;
  CHECK(loss == doctest::Approx(blocks.at(0).models[1].nll + blocks.at(1).models[1].nll));
  // A bound needs no training, so it takes every answer.
  CHECK(predictions_of(fitted({{person}}, {{"segments", "blocks"}, {"models", "one-bound"}}), "one-bound").size() ==
        10);
}

TEST_CASE("A study of gratings gets the bounds block by block, and they tell a rule from integration") {
  Study study = load_study(testing::source_folder() / "configs/rule-or-integration.json");
  CHECK(study.analysis == SettingTexts{{"models", "one-bound,linear-bound,conjunction"}, {"segments", "blocks"}});
  CHECK(load_study(testing::source_folder() / "configs/seitz-ii.json").analysis.at("models") ==
        "exemplar+softmax,prototype+softmax");
  study.cells.erase(study.cells.begin());
  for (const char* model : {"one-bound", "linear-bound"}) {
    const Participant person = testing::simulated_in(study, model, 1, 0);
    const ParticipantResult result = fitted({{person}, study.analysis}, {{"simulations", "20"}}).participants.at(0);
    REQUIRE(result.phases.size() == 6);
    CHECK(std::ranges::count(result.phases, model,
                             [](const PhaseResult& block) { return block.verdict.value().best().name; }) >= 5);
    CHECK(result.phases[0].verdict.value().find(rule_label) == nullptr);
    // The ideal bound is the diagonal.
    CHECK(result.ideal_bound.value().depth({30, 40}) * result.ideal_bound.value().depth({40, 30}) < 0);
    CHECK(result.ideal_bound.value().depth({60, 70}) * result.ideal_bound.value().depth({70, 60}) < 0);
  }
}

}  // namespace
}  // namespace kindred::learning_and_bounds
