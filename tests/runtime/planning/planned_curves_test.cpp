#include "runtime/planning/planned_curves.hpp"

#include <doctest/doctest.h>

#include "runtime/planning/plan.hpp"
#include "runtime/report/document/html.hpp"
#include "runtime/report/plans/plan_report.hpp"
#include "tests/support/folders.hpp"
#include "tests/support/plain_tables.hpp"

namespace kindred::planned {
namespace {

DesignSet shepard_designs(const SettingTexts& settings, std::size_t orders) {
  return read_designs(testing::source_folder() / "configs/shepard.json",
                      planning_request(Role::categorization, settings, orders));
}

TEST_CASE("ALCOVE's planned curves on Shepard's types are catlearn's" *
          doctest::skip(testing::lacks_reference_data())) {
  const std::vector<PlannedCurve> curves = planned_curves(
      shepard_designs({{"models", "alcove"}, {"fix", "c=5.8219,phi=1.9539,rate_a=.9856,rate_w=.0754"}}, 100), {});
  REQUIRE(curves.size() == 6);
  for (const auto& row : testing::plain_rows(testing::reference_data("learning/shepard_errors.csv"))) {
    INFO("type ", row.at("type"), ", block ", row.at("block"));
    const double accuracy = curves.at(std::stoi(row.at("type")) - 1).accuracy.at(std::stoi(row.at("block")) - 1).mean;
    CHECK(std::abs(1 - accuracy - std::stod(row.at("alcove"))) <= 0.02);
  }
}

TEST_CASE("A plan with a learning model takes whole sequences, and shows its curves") {
  DesignSet set = shepard_designs({{"models", "alcove"}, {"fix", "rate_a=0.02,c=6"}, {"simulations", "5"}}, 1);
  set.designs.erase(set.designs.begin(), set.designs.end() - 1);
  const Plan plan = make_plan(set, 4, typical_sensitivity(set), {});
  CHECK(plan.given.all.kinds == std::vector<std::string>{"alcove", "rule", "chance"});
  CHECK(plan.given.all.right_rate(0, 0).share == 1);
  CHECK(plan.given.all.recovered(0, "rate_w") != nullptr);
  CHECK(plan.given.all.recovered(0, "c") == nullptr);
  CHECK(plan.curves.at(0).accuracy.back().mean > plan.curves.at(0).accuracy.front().mean + 0.2);
  CHECK(report::to_html(report::plan_report(plan)).find("Predicted learning curves") != std::string::npos);
}

}  // namespace
}  // namespace kindred::planned
