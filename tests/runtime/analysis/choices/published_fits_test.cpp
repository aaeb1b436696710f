#include <doctest/doctest.h>

#include <cmath>
#include <map>

#include "runtime/analysis/study/analyze.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/plain_tables.hpp"

namespace kindred::published {
namespace {

StudyResult fitted(const std::filesystem::path& folder, SettingTexts settings) {
  settings.insert({{"permutations", "0"}, {"simulations", "0"}});
  return analyze(read_inputs(std::vector{folder / "trials.csv"}), settings, {});
}

ModelResult fit_of(const StudyResult& study, const std::string& id, const std::string& model) {
  const auto result = std::ranges::find(study.participants, id, [](const auto& one) { return one.participant.id; });
  REQUIRE(result != study.participants.end());
  const std::vector<ModelResult>& fits = result->phases.at(0).models;
  return fits.at(std::ranges::find(fits, model, &ModelResult::model) - fits.begin());
}

double number(const testing::PlainRow& row, const std::string& column) { return parse_number(row.at(column)).value(); }

TEST_CASE("Smith and Minda's models get the best known SSDs on Medin and Schaffer's 5-4 profiles") {
  const auto folder = testing::source_folder() / "tests/runtime/analysis/choices/five_four";
  const StudyResult study = fitted(folder, {{"models", "smith-minda"}, {"prototypes", "1111,0000"}});
  CHECK(study.participants.at(0).phases.at(0).models.size() == 8);
  const auto rows = testing::plain_rows(folder / "best_known.csv");
  REQUIRE(rows.size() == 14);
  for (const auto& row : rows) {
    INFO(row.at("participant"), " ", row.at("model"));
    const ModelResult fit = fit_of(study, row.at("participant"), row.at("model"));
    CHECK(std::abs(fit.ssd - number(row, "ssd")) <= 0.0005);
    CHECK(fit.c.value_or(0) <= 20);
  }
}

TEST_CASE("The exemplar model's RMSD is no worse than Lien and Minda's on all ten profiles" *
          doctest::skip(testing::lacks_reference_data())) {
  const auto folder = testing::reference_data("minda");
  const StudyResult study = fitted(folder, {{"models", "exemplar"}, {"loss", "ssd"}});
  const auto rows = testing::plain_rows(folder / "published_fits.csv");
  REQUIRE(rows.size() == 10);
  for (const auto& row : rows) {
    INFO("profile ", row.at("row"));
    CHECK(std::sqrt(fit_of(study, row.at("row"), "exemplar").ssd / 14) <= number(row, "rmsd"));
  }
}

TEST_CASE("Nosofsky's 1989 fits are reproduced, the constrained ones by fixing a parameter" *
          doctest::skip(testing::lacks_reference_data())) {
  const auto folder = testing::reference_data("nosofsky-1989");
  const std::map<std::string, std::string> constraints{
      {"unconstrained", ""}, {"equal_attention", "w1=0.5"}, {"equal_bias", "bias=0.5"}};
  const auto rows = testing::plain_rows(folder / "published_fits.csv");
  REQUIRE(rows.size() == 12);
  for (const auto& row : rows) {
    INFO(row.at("condition"), " ", row.at("model"));
    const std::string& fix = constraints.at(row.at("model"));
    const StudyResult study =
        fitted(folder, {{"models", "exemplar+bias"}, {"metric", "euclidean"}, {"decay", "gaussian"}, {"fix", fix}});
    const ModelResult fit = fit_of(study, row.at("condition"), "exemplar+bias");
    const std::map<std::string, double> further(fit.further_parameters.begin(), fit.further_parameters.end());
    CHECK(std::abs(fit.c.value() - number(row, "c")) <= 0.05);
    CHECK(std::abs(fit.weights.at(0) - number(row, "w_angle")) <= 0.05);
    CHECK(std::abs(further.at("bias") - number(row, "b1")) <= 0.05);
    CHECK(fit.free_parameters == (fix.empty() ? 3 : 2));
  }
}

TEST_CASE("Devraj, Griffiths and Zhang's 60 learners are fitted in 11 segments, and the exemplar model gains" *
          doctest::skip(testing::lacks_reference_data())) {
  const auto folder = testing::reference_data("devraj");
  const StudyResult study = fitted(folder, {{"segments", "11"}});
  REQUIRE(study.participants.size() == 60);
  std::vector<double> prototype(11);
  std::vector<double> exemplar(11);
  std::vector<int> exemplar_better(11);
  for (const ParticipantResult& result : study.participants) {
    REQUIRE(result.phases.size() == 11);
    for (std::size_t segment = 0; segment < 11; ++segment) {
      const PhaseResult& phase = result.phases[segment];
      CHECK(phase.role == Role::training);
      CHECK(phase.segment == std::to_string(segment + 1));
      if (segment > 0) CHECK(phase.trials == 56);
      prototype[segment] += phase.models.at(0).nll / 60;
      exemplar[segment] += phase.models.at(1).nll / 60;
      exemplar_better[segment] += phase.models[1].nll < phase.models[0].nll ? 1 : 0;
    }
  }
  CHECK(prototype.front() < exemplar.front());
  CHECK(prototype.back() - exemplar.back() > prototype.front() - exemplar.front());
  CHECK(exemplar_better.back() > exemplar_better.front());
}

TEST_CASE(
    "Houser's participants who follow one feature on at least 95% of trials have it named, and are never clearly a "
    "model's" *
    doctest::skip(testing::lacks_reference_data())) {
  const auto folder = testing::reference_data("houser");
  int followers = 0;
  for (const ParticipantResult& result : fitted(folder, {{"simulations", "50"}}).participants) {
    const Participant& person = result.participant;
    for (std::size_t k = 0; k < person.feature_names.size(); ++k) {
      std::array<double, 2> sides{};
      for (const Trial& trial : person.trials) {
        if (trial.role == Role::categorization && !trial.response().empty())
          ++sides.at((trial.features[k] == 1) == (trial.response() == person.categories[0]) ? 1 : 0);
      }
      if (std::ranges::max(sides) < 0.95 * (sides[0] + sides[1])) continue;
      ++followers;
      CHECK(result.phases.at(0).verdict->find("rule")->probability > 0.2);
      CHECK(result.phases[0].verdict->rule_feature == k);
    }
  }
  CHECK(followers >= 7);
}

}  // namespace
}  // namespace kindred::published
