#include "runtime/planning/plan.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "models/core/errors.hpp"
#include "models/fit/apply.hpp"
#include "models/inference/generators.hpp"
#include "models/library/catalogue.hpp"
#include "runtime/common/csv.hpp"
#include "runtime/common/files.hpp"
#include "runtime/planning/analysis_checks.hpp"
#include "runtime/planning/plan_tables.hpp"
#include "runtime/report/plans/plan_report.hpp"
#include "tests/runtime/report/page_checks.hpp"
#include "tests/support/folders.hpp"

namespace kindred {
namespace {

std::filesystem::path shipped_config(const char* name) { return testing::source_folder() / "configs" / name; }

DesignSet quick_designs(const char* config, SettingTexts settings = {}, Role phase = Role::categorization) {
  settings.try_emplace("permutations", "40");
  settings.try_emplace("simulations", "10");
  return read_designs(shipped_config(config), {phase, settings, 2});
}

TEST_CASE("a table's design counts every trial of its last test, answered or not") {
  const testing::ScratchFolder folder;
  replace_file(folder / "design.csv",
               "participant,phase,segment,stimulus,category,response,count\n"
               "1,training,,110,A,,1\n1,training,,001,B,,1\n"
               "1,categorization,interim,111,A,,9\n"
               "1,categorization,final,100,A,,2\n1,categorization,final,100,A,B,1\n1,categorization,final,011,B,,1\n"
               "2,training,,110,A,,1\n2,training,,001,B,,1\n");
  const DesignSet set = read_designs(folder / "design.csv", {});
  REQUIRE(set.designs.size() == 1);
  CHECK(set.designs[0].test.segment == "final");
  CHECK(set.designs[0].test.counts == models::Counts{1, 0, 3, 0});
  CHECK(set.notices.size() == 1);
  CHECK_THROWS_AS(read_designs(folder / "design.csv", {Role::recognition}), InputError);
  CHECK_THROWS_AS(read_designs(folder / "design.csv", {.overrides = {{"models", "exemplar"}}}), InputError);
}

TEST_CASE("a config's designs can be drawn again from what they record") {
  const DesignSet set = quick_designs("bowman2020.json");
  CHECK(set.designs.size() == 2 * set.conditions().size());
  for (const PlannedDesign& design : set.designs) {
    const Schedule schedule = draw_schedule(*set.study, *design.cell, design.schedule_seed, design.number_in_cell);
    const auto again = design_of(participant_given(schedule), Role::categorization, set.settings);
    CHECK(again->condition == design.condition);
    CHECK(again->test.design.items() == design.test.design.items());
  }
}

TEST_CASE("simulated people keep to the range of c and to fixed values, and answer as expected on average") {
  const TestTaken test = quick_designs("five-four.json").designs.front().test;
  const models::Model model = models::find_model("exemplar");
  models::RandomStream random(models::StreamKey(1));
  const models::NamedValues person = draw_person(model, test.design, {2, 3}, random, {{"w1", 0.7}});
  CHECK(std::abs(person.at("c") - 2.5) <= 0.5);
  CHECK(person.at("w2") + person.at("w3") + person.at("w4") == doctest::Approx(0.3));

  constexpr int samples = 500;
  models::Counts gap = models::predict(model, test.design, person).log_probabilities;
  for (std::size_t cell = 0; cell < gap.size(); ++cell) gap[cell] = std::exp(gap[cell]) * test.counts[cell - cell % 2];
  for (int sample = 0; sample < samples; ++sample) {
    models::Counts counts = test.counts;
    models::draw_answers(response_probabilities(model, test.design, person), test.counts, 2, random, counts);
    for (std::size_t cell = 0; cell < gap.size(); ++cell) gap[cell] -= counts[cell] / samples;
  }
  for (const double one : gap) CHECK(std::abs(one) < 0.18);  // four standard errors
}

TEST_CASE("a plan's typical range of c suits the units of the features") {
  const testing::ScratchFolder folder;
  replace_file(folder / "design.csv",
               "participant,phase,f1,category,response\n"
               "1,training,100,A,\n1,training,200,A,\n1,training,300,B,\n1,training,400,B,\n"
               "1,categorization,150,A,A\n1,categorization,350,B,B\n");
  const DesignSet set =
      read_designs(folder / "design.csv", {.overrides = {{"permutations", "0"}, {"simulations", "0"}}});
  const Plan plan = make_plan(set, 1, typical_sensitivity(set), {});
  CHECK(plan.c.high < 0.1);
  CHECK(make_plan(set, 1, SensitivityRange{2, 3}, {}).c.high == 3);
  CHECK(report::holds(report::to_html(report::plan_report(plan)), "Input: design.csv"));
}

TEST_CASE("parameter recovery agrees with Anscombe's quartet and with ranks worked out on paper") {
  const std::vector<double> x{10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5};
  const std::vector<double> y{8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68};
  CHECK(*parameter_recovery(x, y)->correlation == doctest::Approx(0.816).epsilon(0.001));
  const auto tied = parameter_recovery(std::vector<double>{1, 2, 3, 4}, std::vector<double>{1, 4, 700, 700});
  CHECK(*tied->rank_correlation == doctest::Approx(4.5 / std::sqrt(5 * 4.5)));
  CHECK(tied->median_error == 349);
  CHECK_FALSE(parameter_recovery(std::vector(11, 0.1), y)->correlation);
}

TEST_CASE("a plan lists every label, grows with the test, and is the same on any number of threads") {
  const Plan plan = make_plan(quick_designs("five-four.json", {{"threads", "1"}}), 10, {5, 20}, {});
  const Plan parallel = make_plan(quick_designs("five-four.json", {{"threads", "3"}}), 10, {5, 20}, {});
  const std::string table = recovery_csv(plan.growth);
  CHECK(table == recovery_csv(parallel.growth));
  CHECK(parameter_recovery_csv(plan.growth) == parameter_recovery_csv(parallel.growth));
  for (const DesignScore& score : plan.growth) CHECK(score.all.trials == 64 * score.length);

  CsvReader reader("recovery.csv", table, {"condition", "method", "generator", "strategy", "share"});
  std::vector<double> shares;
  while (reader.next()) shares.push_back(*reader.number(reader.column("share")));
  CHECK(shares.size() == 4 * 4 * 4 * 4);  // lengths, methods, generators and labels
  CHECK(std::accumulate(shares.begin(), shares.end(), 0.0) == doctest::Approx(4 * 4 * 4));
  CHECK(report::check_marks_lie_inside(report::plan_report(plan)) == 10);
  CHECK(plan.growth.back().all.right_rate(0, 2).share == 1);
  CHECK(report::holds(report::plan_summary(plan), "of simulated rule users"));
}

TEST_CASE("longer tests recover the parameters better, and improved designs are scored on other people") {
  const DesignSet set = quick_designs("five-four.json", {{"permutations", "0"}, {"simulations", "0"}});
  Plan plan = make_plan(set, 200, typical_sensitivity(set), {});
  CHECK(plan.given.all.methods() == std::vector<std::size_t>{2, 3});
  for (const std::size_t model : {0, 1}) {
    CHECK(plan.growth.back().all.recovered(model, "weights")->median_error <
          plan.growth.front().all.recovered(model, "weights")->median_error);
  }
  score_improvement(plan, set, {});
  CHECK(plan.improved->all.labels != plan.given.all.labels);
  CHECK(report::holds(report::plan_summary(plan), "not clearly better"));
}

TEST_CASE("recognition can be planned, alone or with categorization") {
  for (const char* fit : {"separate", "categorization-weights", "joint"}) {
    CAPTURE(fit);
    const DesignSet set = quick_designs(
        "demo.json", {{"recognition-fit", fit}, {"permutations", "0"}, {"simulations", "0"}}, Role::recognition);
    CHECK(set.designs.front().partner.has_value() == (std::string_view(fit) != "separate"));
    const Recovery all = score_designs(set, {.people = 20, .length = 4}, {}).all;
    CHECK(all.mean_rate(2).share > 0.5);
  }
}

TEST_CASE("on Houser's designs the permutation test calls many exemplar users prototype" *
          doctest::skip(testing::lacks_reference_data())) {
  const auto table = testing::reference_data("houser/trials.csv");
  const DesignSet set = read_designs(table, {.overrides = {{"permutations", "100"}, {"simulations", "0"}}});
  const Recovery all = score_designs(set, {.people = 200 / set.conditions().size()}, {}).all;
  // Within three Monte Carlo errors of rates that were measured with another program.
  CHECK(std::abs(all.rate(1, 0, "prototype").share - 0.83) < 0.08);
  CHECK(std::abs(all.rate(1, 1, "exemplar").share - 0.50) < 0.11);
  CHECK(std::abs(all.rate(1, 1, "prototype").share - 0.42) < 0.11);
  CHECK(all.right_rate(1, 3).share > 0.85);
}

TEST_CASE("a range of c that makes no sense is refused") {
  CHECK(parse_sensitivity_range("0.5:3").low == 0.5);
  for (const char* text : {"", "5", "20:5", "-1:3", "1:2:3", "a:b"})
    CHECK_THROWS_AS(parse_sensitivity_range(text), InputError);
}

TEST_CASE("an analysis that could not run on a config's tests is refused, unless there is no test") {
  for (const char* name :
       {"demo.json", "bowman2020.json", "five-four.json", "shepard.json", "seitz-rb.json", "typicality.json"})
    CHECK_NOTHROW(check_analysis(load_study(shipped_config(name))));
  Study study = load_study(shipped_config("five-four.json"));
  for (const SettingTexts& settings : std::vector<SettingTexts>{
           {{"fix", "w9=0.5"}}, {{"fix", "c=900"}}, {{"prototypes", "11,00"}}, {{"models", "prototype+gamma"}}}) {
    study.analysis = settings;
    CHECK_THROWS_AS(check_analysis(study), InputError);
  }
  study.cells[0].tasks[0].phases.pop_back();
  CHECK_NOTHROW(check_analysis(study));
}

}  // namespace
}  // namespace kindred
