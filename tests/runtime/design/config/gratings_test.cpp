#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "runtime/design/outline/summary.hpp"
#include "tests/runtime/design/mistakes.hpp"

namespace kindred::testing {
namespace {

double normal_below(double score) { return std::erfc(-score / std::numbers::sqrt2) / 2; }

TEST_CASE("drawn items have their category's mean, covariance and normal shape, and stay within its reach") {
  const NormalCategory category{{10, -200}, cholesky_factor({{4, -30}, {-30, 900}}).value(), 1};
  models::RandomStream random(models::StreamKey(3));
  constexpr double draws = 100000;  // a dozen would lie beyond 4 SD
  std::array<double, 6> sums{};
  double furthest = 0;
  for (int i = 0; i < draws; ++i) {
    const models::Stimulus item = category.draw(random);
    const double x = (item[0] - 10) / 2;
    const double y = (item[1] + 200) / 30;
    sums = {sums[0] + x, sums[1] + y, sums[2] + x * x, sums[3] + y * y, sums[4] + x * y, sums[5] + (y < 1 ? 1 : 0)};
    furthest = std::max({furthest, std::abs(x), std::abs(y)});
  }
  const std::array<double, 6> expected{0, 0, 1, 1, -0.5, normal_below(1)};
  for (std::size_t i = 0; i < sums.size(); ++i) CHECK(std::abs(sums.at(i) / draws - expected.at(i)) < 0.015);
  CHECK(furthest > 3.8);
  CHECK(furthest <= 4);
}

TEST_CASE("the Seitz structures overlap equally in both tasks, and share one grid") {
  // Table 2: half the distance between the means over the SD in that direction.
  const std::map<std::string, std::array<double, 3>> scores{
      {"seitz-rb.json", {2.47 / std::sqrt(0.51), 1.2 / std::sqrt(0.51), 0.55 / std::sqrt(0.51)}},
      {"seitz-ii.json", {1.75 / std::sqrt(0.255), 0.85 / std::sqrt(0.255), 0.39 / std::sqrt(0.255)}}};
  for (const auto& [file, score] : scores) {
    const Study study = load_study(shipped_config(file));
    REQUIRE(study.cells.size() == 3);
    for (std::size_t overlap = 0; overlap < 3; ++overlap) {
      const ItemPool& pool = study.cells[overlap].tasks[0].structure.listed;
      CHECK(std::abs(best_accuracy(pool.normals) - normal_below(score.at(overlap))) < 0.006);
      REQUIRE(pool.transfer.size() == 25);
      CHECK(pool.transfer[0].features == models::Stimulus{5.9, 5.9});
      CHECK(pool.transfer[12].features == models::Stimulus{11, 11});
      // Five lie on the boundary, and ten on each side.
      CHECK(std::ranges::count(pool.transfer, 0U, &Item::category) == 10);
      CHECK(std::ranges::count(pool.transfer, 1U, &Item::category) == 10);
    }
    const Schedule schedule = draw_schedule(study, study.cells[0], 1);
    CHECK(trials_of(schedule, 0).size() == 200);
    CHECK(trials_of(schedule, 1).size() == 500);
    CHECK(schedule.phases[1].task.as<tasks::Judge>()->category == "Right");
  }
}

TEST_CASE("a grid without ranges reaches 4 SD beyond the means") {
  std::string config = read_file(shipped_config("seitz-rb.json"));
  const std::string ranges = R"(, "ranges": [[5.9, 16.1], [5.9, 16.1]])";
  const ItemPool pool = study_from(config.erase(config.find(ranges), ranges.size())).cells[0].tasks[0].structure.listed;
  CHECK(pool.transfer.front().features[0] == doctest::Approx(8.53 - 4 * std::sqrt(0.51)));
  CHECK(pool.transfer.back().features[1] == doctest::Approx(11 + 4 * std::sqrt(2.75)));
}

TEST_CASE("each participant gets gratings of their own, mapped linearly, and the same grid") {
  const Study study = study_from(grating_study);
  std::array<std::set<models::Stimulus>, 2> seen;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const Schedule schedule = draw_schedule(study, study.cells[0], seed, seed);
    CHECK(schedule_from_json(Json::parse(to_json(schedule).compact(), "journal")) == schedule);
    CHECK(schedule.tasks[0].prototypes == std::vector<models::Stimulus>{{40, 4}, {60, 6}});
    CHECK(std::ranges::count(trials_of(schedule, 0), "A", &TrialStep::category) == 6);
    for (std::size_t phase = 0; phase < 2; ++phase) {
      for (const TrialStep& trial : trials_of(schedule, phase)) {
        const ShownStimulus& shown = trial.stimuli.at(0);
        CHECK(shown.displayed.at(0) == doctest::Approx(4 + shown.features[0] / 5));
        CHECK(shown.displayed.at(1) == doctest::Approx(90 - 5 * shown.features[1]));
        seen.at(phase).insert(shown.features);
      }
    }
    const Scale& scale = *schedule.phases[1].task.controls().scale;
    CHECK(scale.question.ends_with(schedule.tasks[0].category_labels[0] + "?"));
    CHECK(scale.anchors.front() == "Certainly " + schedule.tasks[0].category_labels[1]);
    CHECK(scale.anchors.back() == "Certainly " + schedule.tasks[0].category_labels[0]);
    CHECK(schedule.phases[1].task.controls().choices.empty());
    CHECK(trials_of(schedule, 2).size() == 15 + 6);
  }
  CHECK(seen[0].size() == 3 * 10);
  CHECK(seen[1].size() == 7 + 3 * 4);  // one listed item is on the grid
  CHECK(plain_text(summary_of(study)).find("8.0 to 24.0  20.0 to 100.0") != std::string::npos);
}

TEST_CASE("gratings can be listed in their own units, with one feature held fixed") {
  const Study study = study_from(R"({"name": "listed", "stimuli": {"gratings": {"frequency": 8}},
    "categories": [{"name": "A"}, {"name": "B"}],
    "structure": {"training": {"A": [0.1, [0.2]], "B": [0.4, 0.5]}, "prototypes": {"A": 0.1, "B": 0.5},
                  "grid": {"points": 11, "ranges": [[0, 1]]}},
    "phases": [{"role": "training", "observation": "{category}"},
               {"role": "categorization", "items": {"transfer": true}, "probability": {}}]})");
  const std::vector<Item>& transfer = study.cells[0].tasks[0].structure.listed.transfer;
  REQUIRE(transfer.size() == 7);
  CHECK(study.cells[0].tasks[0].appearance.displayed(transfer[1].features) == models::Stimulus{8, 0.3});
  CHECK(transfer[0].category == 0U);
  CHECK(!transfer[1].category);
}

TEST_CASE("a grid that no memory could hold is refused before it is made") {
  const auto study_with = [](std::size_t dots, int points) {
    const Json ranges(std::vector(2 * dots, std::vector{-9, 9}));
    return study_from(fmt::format(R"({{"name": "dots", "stimuli": {{"dots": {{"count": {}}}}},
      "categories": [{{"name": "A", "key": "F"}}, {{"name": "B", "key": "J"}}], "phases": [{{"role": "training"}}],
      "structure": {{"training": {{"A": [{}], "B": [{}]}}, "grid": {{"points": {}, "ranges": {}}}}}}})",
                                  dots, Json(std::vector(2 * dots, 1)).compact(),
                                  Json(std::vector(2 * dots, 2)).compact(), points, ranges.compact()));
  };
  CHECK(study_with(2, 3).cells[0].tasks[0].structure.listed.transfer.size() == 81);
  CHECK_THROWS_WITH_AS(study_with(9, 5), doctest::Contains("at structure.grid.points: Over 18 features"), InputError);
}

TEST_CASE("a mistake with gratings is refused with its place and a remedy") {
  check_mistakes(grating_study,
                 {{"[4, 24]", "[-6, 24]", "at structure:", "could have 0 cycles"},
                  {"[4, 24]", "[4, 54]", "at structure:", "could have 54 cycles"},
                  {"[90, 40]", "[0, 110]", "at structure:", "from -22 to 154 degrees"},
                  {"[45, 5]", "[-20, 5]", "at structure.transfer[1]:", "only 1 to 50"},
                  {"[45, 5]", "[45, 40]", "at structure:", "look alike"},
                  {"[50, 5]", "[500, 5]", "pictures[0].item:", "only 1 to 50"},
                  {"[45, 5]", R"("01")", "at structure.transfer[1]:", "list of 2 numbers"},
                  {"[45, 5]", "[50, 2]", "at structure.transfer[1]:", "listed twice"},
                  {"[0, 10]", "[10, 10]", "orientation.values:", "two that differ"},
                  {"[[25, -3], [-3, 1]]", "[[25, -5], [-5, 1]]", "covariance.A:", "not positive definite"},
                  {"[-3, 1]", "[3, 1]", "covariance.A[1]:", "Make them the same"},
                  {"[0, 4]]", "[0, 0]]", "covariance.B[1]:", "Make it positive"},
                  {"[[100, 0], [0, 4]]", "[100, 4]", "covariance.B:", "a row for each feature"},
                  {R"("size": {"A": 6, "B": 4},)", "", "at structure:", R"(need a "size")"},
                  {"[30, 70]", "[70, 30]", "grid.ranges[0]:", "low end first"},
                  {"[3, 2]", "[3]", "grid.points:", "Give 2 numbers"},
                  {R"("size")", R"("generate")", "at structure.generate:", "two values"},
                  {R"("each": 2)", R"("each": 2, "distances": [1])", "fresh.distances:", "Remove this"},
                  {R"("labels")", R"("values")", "at counterbalance.values:", "no two values"},
                  {R"("labels")", R"("features")", "at counterbalance.features:", "not equally easy"},
                  {R"({"gratings")", R"({"set": "animal", "gratings")", "at stimuli.set:", "does not go with"}});
  check_mistakes(three_categories, {{R"("transfer": [)", R"("grid": [)", "at structure.grid:", "continuous features"}});
}

}  // namespace
}  // namespace kindred::testing
