#include "runtime/planning/variability.hpp"

#include <doctest/doctest.h>

#include "models/core/errors.hpp"
#include "runtime/planning/variability_tables.hpp"
#include "runtime/report/plans/variability_report.hpp"
#include "tests/runtime/report/page_checks.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

Variability simulated_variability(const char* config, const VariabilityRequest& request) {
  Variability variability = prepare_variability(std::array{testing::source_folder() / "configs" / config}, request);
  simulate_variability(variability, {});
  return variability;
}

TEST_CASE("noise lowers the estimate of tau, and perceptual noise makes the central item vary most") {
  const Variability variability = simulated_variability("seitz-ii.json", {.runs = 12});
  const StructureVariability& structure = variability.structures.at(0);
  REQUIRE(structure.forms.size() == 5);
  REQUIRE(structure.parameters.size() == 3);
  CHECK(structure.parameters[0].high == 2);
  CHECK(structure.parameters[2].high == 2);
  const VariabilitySummary& all = structure.summaries.at(3);
  CHECK(all.recovery[0][1].correlation > 0.85);
  for (std::size_t noise = 1; noise < 5; ++noise)
    CHECK(all.recovery[noise][2].signed_error < all.recovery[0][2].signed_error - 0.05);
  const auto most = std::ranges::max_element(all.profiles[1], {}, &NoisyItem::median_sd);
  CHECK(most - all.profiles[1].begin() == 12);
  CHECK(std::abs(most->median_sd - 0.46) < 0.06);  // as published
  CHECK(std::abs(all.profiles[4][12].median_sd - 0.25) < 0.06);
  CHECK(report::check_marks_lie_inside(report::variability_report(variability)) == 11);
}

TEST_CASE("a binary design is simulated without perceptual noise, alike on any number of threads") {
  const Variability one = simulated_variability("five-four.json", {.runs = 4, .threads = 1});
  CHECK(one.structures[0].forms.size() == 4);
  CHECK(report::holds(one.notices.at(0), "binary"));
  CHECK(noise_estimates_csv(one) ==
        noise_estimates_csv(simulated_variability("five-four.json", {.runs = 4, .threads = 3})));
  report::check_marks_lie_inside(report::variability_report(one));
}

TEST_CASE("a plan refuses judgments, and the simulation of noise a study without a categorization test") {
  CHECK_THROWS_WITH_AS(read_designs(testing::source_folder() / "configs/seitz-rb.json", {}),
                       doctest::Contains("judgments"), InputError);
  CHECK_THROWS_WITH_AS(simulated_variability("typicality.json", {}), doctest::Contains("no categorization test"),
                       InputError);
}

}  // namespace
}  // namespace kindred
