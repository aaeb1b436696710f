#include <doctest/doctest.h>

#include <numeric>

#include "runtime/design/outline/summary.hpp"
#include "runtime/design/structure/pairs.hpp"
#include "tests/runtime/design/mistakes.hpp"

namespace kindred::testing {
namespace {

TEST_CASE("a share of the pairs is balanced over items, and successive participants cover them all") {
  models::RandomStream random(models::StreamKey(1));
  for (std::size_t count = 2; count <= 13; ++count) {
    std::vector<Item> items(count);
    for (std::size_t i = 0; i < count; ++i) items[i] = {.features = {static_cast<double>(i)}, .category = 0};
    for (std::size_t each = 1; each <= count; ++each) {
      std::set<std::set<std::size_t>> covered;
      for (std::size_t person = 0; person < participants_to_cover(count, each); ++person) {
        REQUIRE(covered.size() < count * (count - 1) / 2);
        const std::vector<Item> pairs = pair_up(items, {each, person, models::StreamKey(2)}, 100, random);
        std::set<std::set<std::size_t>> own;
        std::vector<std::size_t> appearances(count);
        for (const Item& pair : pairs) {
          const std::set both{static_cast<std::size_t>(pair.features[0]), pair.partner.value()};
          REQUIRE((both.size() == 2 && own.insert(both).second));
          for (const std::size_t item : both) ++appearances[item];
        }
        const std::size_t most = std::min(each, count - 1);
        REQUIRE(std::ranges::max(appearances) == most);
        REQUIRE(std::ranges::min(appearances) >= most - count % 2);
        covered.merge(own);
      }
      REQUIRE(covered.size() == count * (count - 1) / 2);
    }
  }
  CHECK_THROWS_WITH_AS(pair_up(std::vector<Item>(20, {.category = 0}), {.study = models::StreamKey(2)}, 189, random),
                       doctest::Contains("pairs-per-item"), InputError);
}

TEST_CASE("named items are rated a category at a time, and their pairs on both sides") {
  const Study study = study_from(rating_study);
  CHECK(dynamic_cast<const NamedItems&>(*study.stimulus_sets[0]).pictures ==
        std::map<std::string, std::string>{{"hand", "hands.svg"}, {"hands", "hands.svg"}});
  std::set<std::string> first_categories;
  std::set<std::string> shared_pairs;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Schedule schedule = draw_schedule(study, study.cells[0], seed, seed);
    CHECK(schedule_from_json(Json::parse(to_json(schedule).compact(), "journal")) == schedule);
    CHECK(schedule.phases[0].task.controls().scale->question == "Typisch für {category}?");
    CHECK(schedule.phases[2].segment == "some");
    const std::vector<TrialStep> singles = trials_of(schedule, 0);
    REQUIRE(singles.size() == 11);
    first_categories.insert(singles[0].category);
    std::map<std::string, std::string> categories;
    for (const TrialStep& trial : singles) {
      CHECK((trial.block == 1) == (trial.category == singles[0].category));
      categories[trial.stimuli.at(0).name] = trial.category;
    }
    std::set<std::string> pairs;
    for (const TrialStep& trial : trials_of(schedule, 1)) {
      for (const ShownStimulus& item : trial.stimuli) CHECK(categories.at(item.name) == trial.category);
      CHECK(pairs.insert(trial.stimuli.at(0).name + " " + trial.stimuli.at(1).name).second);
    }
    CHECK(pairs.size() == 5 * 4 + 6 * 5);
    CHECK(trials_of(schedule, 2).size() == 4 + 6);
    for (const TrialStep& trial : trials_of(schedule, 2)) {
      const auto [first, second] = std::minmax(trial.stimuli.at(0).name, trial.stimuli.at(1).name);
      if (seed < 3) shared_pairs.insert(first + second);
    }
  }
  CHECK(first_categories.size() == 2);
  CHECK(shared_pairs.size() == 10 + 15);
  CHECK(plain_text(summary_of(study)).find("people to cover some") != std::string::npos);
  const Study shipped = load_study(shipped_config("typicality.json"));
  CHECK(trials_of(draw_schedule(shipped, shipped.cells[0], 0), 1).size() == 2 * 66);
}

TEST_CASE("items with features are rated under their codes") {
  const Study study = study_from(edited(three_categories, R"("phases": [)", R"("phases": [{"role": "typicality"},)"));
  const std::vector<TrialStep> trials = trials_of(draw_schedule(study, study.cells[0], 0), 0);
  CHECK(trials.size() == 5);
  for (const TrialStep& trial : trials) CHECK(trial.stimuli.at(0).name == code_of(trial.stimuli[0].features));
}

TEST_CASE("what a scale leaves out follows from what it gives") {
  const auto described = [](const std::string& kind, const std::string& settings) {
    const Study study = study_from(edited(edited(grating_study, R"(, "probability": {"category": "A"})", ""),
                                          R"({"each": 2}})", R"({"each": 2}}, ")" + kind + "\": " + settings));
    const Scale& scale = *study.cells[0].tasks[0].phases[1].phase.task.controls().scale;
    return Json::list().add(scale.low).add(scale.high).add(scale.points).compact() +
           std::accumulate(scale.keys.begin(), scale.keys.end(), std::string());
  };
  CHECK(described("confidence", "{}") == "[1,5,5]12345");
  CHECK(described("confidence", R"({"points": 10})") == "[1,10,10]1234567890");
  CHECK(described("confidence", R"({"from": 0, "to": 3})") == "[0,3,4]0123");
  CHECK(described("confidence", R"({"from": -2, "to": 2})") == "[-2,2,5]12345");
  CHECK(described("confidence", R"({"from": 50, "to": 100})") == "[50,100,51]");
  CHECK(described("confidence", R"({"keys": ["A", "S", "D"]})") == "[1,3,3]asd");
  CHECK(described("probability", "{}") == "[0,100,101]");
  CHECK(described("probability", R"({"to": 1})") == "[0,1,101]");
  CHECK(described("probability", R"({"points": 5, "keys": true})") == "[0,100,5]12345");
}

TEST_CASE("a mistake with ratings is refused with its place and a remedy") {
  check_mistakes(
      rating_study,
      {{R"("axe")", R"("Saw")", "at categories[0].items[1]:", "listed twice"},
       {R"("axe")", R"("axe.png")", "at categories[0].items[1]:", "There is no file"},
       {R"("axe")", R"("hand")", "at categories[1].items[5]:", "looks different"},
       {R"("item": "hand")", R"("item": "hnad")", "pictures[0].item:", "Did you mean"},
       {R"("typicality")", R"("training"}, {"role": "typicality")", "phases[0].role:", "no features"},
       {R"("repeats")", R"("blocks")", "at phases[1].blocks:", R"("order": "mixed")"},
       {R"("repeats": 2)", R"("prompt": "?")", "at phases[1].prompt:", R"("question" of its "scale")"},
       {R"("repeats": 2)", R"("scanner": {}, "timing": {"response-window": 3})", "phases[1].scanner:", "pulse"},
       {R"("anchors")", R"("from": 9, "anchors")", "at phases[0].scale:", "from 9 to 7"},
       {R"("anchors")", R"("to": 20, "keys": true, "anchors")", "scale.keys:", "10 digits for 20 points"},
       {R"("anchors")", R"("keys": [1, 2, 1], "anchors")", "scale.keys[2]:", "listed twice"},
       {R"("anchors")", R"("keys": [1, "Space"], "anchors")", "at phases[0].scale:", "already continues"},
       {R"("phases")", R"("counterbalance": {"labels": true}, "phases")", "counterbalance.labels:", "must be true"},
       {R"("phases")", R"("structure": {}, "phases")", "at structure:", "Remove this"}});
  check_mistakes(
      grating_study,
      {{R"("confidence": {})", R"("confidence": {"question": "{category}?"})", "confidence.question:", "cannot be"},
       {R"("confidence")", R"("scale")", "at phases[0].scale:", "rename it"},
       {R"("confidence")", R"("probability")", "at phases[0].probability:", "takes no"},
       {R"("confidence": {})", R"("confidence": {}, "scanner": {}, "timing": {"response-window": 3})",
        "at phases[0].scanner:", "self-paced"},
       {R"("probability")", R"("confidence": {}, "probability")", "at phases[1].confidence:", "follows a choice"},
       {R"(, "key": "F"}, {"name": "B", "label": "Lake", "key": "J")", R"(}, {"name": "B")",
        "at phases[0]:", R"(a "key")"}});
  check_mistakes(three_categories, {{R"("items")", R"("probability": {}, "items")", "probability:", "two categories"}});
}

}  // namespace
}  // namespace kindred::testing
