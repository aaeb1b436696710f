#include <doctest/doctest.h>

#include <map>

#include "runtime/analysis/behaviour.hpp"
#include "runtime/analysis/study/analyze.hpp"
#include "runtime/common/text.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/plain_tables.hpp"

namespace kindred {
namespace {

TEST_CASE("the 68 Houser participants get the best known fits and the reference labels" *
          doctest::skip(testing::lacks_reference_data())) {
  const auto folder = testing::reference_data("houser");
  const StudyResult study =
      analyze(read_inputs(std::vector{folder / "trials.csv"}), {{"permutations", "2000"}, {"simulations", "0"}}, {});
  std::map<std::string, const PhaseResult*> tests;
  for (const ParticipantResult& result : study.participants) tests[result.participant.id] = &result.phases.at(0);
  REQUIRE(tests.size() == 68);

  for (const auto& row : testing::plain_rows(folder / "best_known.csv")) {
    for (const ModelResult& fit : tests.at(row.at("participant"))->models) {
      INFO(row.at("participant"), " ", fit.model);
      if (fit.model == row.at("model")) CHECK(fit.nll <= *parse_number(row.at("nll")) + 0.01);
    }
  }

  std::size_t compared = 0;
  for (const auto& row : testing::plain_rows(folder / "strategies.csv")) {
    const auto near = [&](const char* column, double threshold, double margin) {
      return std::abs(parse_number(row.at(column)).value_or(1) - threshold) < margin;
    };
    // Three standard errors of a p-value from 2,000 shuffles.
    if (near("p_chance_prototype", 0.05, 0.015) || near("p_chance_exemplar", 0.05, 0.015) ||
        near("p_prototype_better", 0.125, 0.022) || near("p_exemplar_better", 0.125, 0.022)) {
      continue;
    }
    INFO(row.at("participant"));
    CHECK(tests.at(row.at("participant"))->strategy == row.at("strategy"));
    ++compared;
  }
  CHECK(compared > 60);
}

TEST_CASE("simulated participants get the best known fits: 99% of them, and 95% with gamma" *
          doctest::skip(testing::lacks_reference_data())) {
  const auto folder = testing::reference_data("simulated");
  const StudyResult study =
      analyze(read_inputs(std::vector{folder / "trials.csv"}),
              {{"permutations", "0"}, {"simulations", "0"}, {"models", "prototype,exemplar,exemplar+gamma"}}, {});
  std::map<std::vector<std::string>, double> fits;
  for (const ParticipantResult& result : study.participants) {
    for (const PhaseResult& phase : result.phases) {
      for (const ModelResult& fit : phase.models)
        fits[{result.participant.id, std::string(name_of(phase.role)), fit.model}] = fit.nll;
    }
  }

  Share plain;
  Share with_gamma;
  for (const auto& row : testing::plain_rows(folder / "best_known.csv")) {
    Share& found = row.at("model") == "exemplar+gamma" ? with_gamma : plain;
    found.part +=
        fits.at({row.at("participant"), row.at("phase"), row.at("model")}) <= *parse_number(row.at("nll")) + 0.01;
    ++found.whole;
  }
  CHECK(plain.value().value() >= 0.99);
  CHECK(with_gamma.value().value() >= 0.95);
}

}  // namespace
}  // namespace kindred
