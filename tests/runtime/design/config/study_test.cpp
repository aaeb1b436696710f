#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "models/core/errors.hpp"
#include "runtime/design/outline/procedure.hpp"
#include "runtime/design/outline/summary.hpp"
#include "tests/runtime/design/mistakes.hpp"

namespace kindred::testing {
namespace {

using doctest::Contains;

TEST_CASE("each kind of mistake in a config gives its place and a remedy") {
  check_mistakes(
      three_categories,
      {{"\"phases\"", "\"phase\"", "line 11, at phase:", "Did you mean \"phases\"?"},
       {"max-run", "max_run", "line 12, at phases[0].max_run:", "Did you mean \"max-run\"?"},
       {R"("name": "three",)", "", "line 1:", "\"name\" is missing"},
       {"three", "../three", "line 2, at name:", "letters, digits and hyphens"},
       {"animal", "animals", "at stimuli.set:", "Did you mean \"animal\"?"},
       {"colour", "color", "at stimuli.features[1][0]:", "Did you mean \"colour\"?"},
       {"legs", "tail", "at stimuli.features[2]:", "listed twice"},
       {"beak", "Beak", "at stimuli.fixed.head:", "Did you mean \"beak\"?"},
       {"legs", "head", "at stimuli.fixed.head:", "also varies"},
       {R"("name": "B")", R"("name": "a")", "at categories[1].name:", "already taken"},
       {"left", "f", "at categories[2].key:", "Choose another key"},
       {"left", "return", "at categories[2].key:", "already continues"},
       {"left", "lefft", "at categories[2].key:", "Did you mean \"Left\"?"},
       {"\"1000\"", "\"100\"", "line 7, at structure.training.A[1]:", "each of the 4 features"},
       {"\"1000\"", "1000", "at structure.training.A[1]:", "in quotes"},
       {"1101", "1000", "at structure.training.B[1]:", "listed twice"},
       {"0100", "1000", "at structure.transfer[0]:", "listed twice"},
       {R"("C": [)", R"("c": [)", "at structure.training.c:", "Did you mean \"C\"?"},
       {R"(["0011"])", "[]", "at structure.training.C:", "Give 1 to"},
       {"\"transfer\"", "\"first-prototypes\"", "at structure.first-prototypes:", "does not go with"},
       {"common", "Rare", "at conditions[1].name:", "already taken"},
       {"\"weight\": 3", "\"weight\": 0.5", "at conditions[1].weight:", "whole number from 1 to 100"},
       {"categorization", "categorisation", "at phases[1].role:", "Did you mean \"categorization\"?"},
       {R"("role": "training")", R"("role": "categorization")", "at phases[0]:", "Put a training phase before"},
       {R"("blocks": 2)", R"("blocks": "2")", "at phases[0].blocks:", "without quotes"},
       {R"("blocks": 2)", R"("blocks": 1000, "repeats": 1000)", "at phases[0]", "Lower \"blocks\" or \"repeats\""},
       {"{blocks}", "{bloks}", "at phases[0].break:", "Did you mean \"blocks\"?"},
       {"window\": 3", "window\": 2500", "at phases[0].timing.response-window:", "write 2.5"},
       {"window\": 3", "window\": 1", "at phases[0].timing.response-window:", "no time to answer"},
       {"delay\": 1", "delay\": -1", "at phases[0].timing.prompt-delay:", "from 0 to"},
       {R"("1000"])", R"("1000", "1001", "1010", "1011"])", "at phases[0], in condition rare:", "Raise \"max-run\""},
       {R"({"prototypes": true, "transfer": true})", "{}", "at phases[1].items:", "no items"},
       {R"("items")", R"("blocks": 5, "items")", "at phases[1]", "Lower \"blocks\""},
       {R"({"A": "0000", "B": "1111", "C": "0011"})", "null", "at phases[1]", "Add \"prototypes\""},
       {R"(["0100", "0001", "1111"])", "null", "at phases[1]", "List them under \"transfer\""},
       {"permutations", "permutation", "at analysis.permutation:", "Did you mean \"permutations\"?"},
       {"20.5", "-3", "line 17, at analysis.max-c:", "-3"},
       {R"("permutations": 50)", R"("prototypes": ["00", "11"])", "at analysis.prototypes:", "3 prototypes of 4"}});
  check_mistakes(read_file(shipped_config("bowman2020.json")),
                 {{"\"each\": 5", "\"each\": 6", "at phases[2], in condition 5x60:", "has only 4"},
                  {"3, 4]", "3, 5]", "at phases[1]", "has only 0"},
                  {"3, 4]", "3, 3]", "at phases[1].items.fresh.distances[3]:", "given twice"},
                  {"\"0111001110\", ", "", "at conditions[0].structure.training-sets[1]:", "same size"},
                  {"0111001110", "0110101000", "at conditions[0].structure.training-sets[1]:", "opposite"}});
}

TEST_CASE("listed categories, yoked and fixed features, keys and texts reach the schedule") {
  const Study study = study_from(three_categories);
  const Schedule schedule = draw_schedule(study, study.cells[0], 3);
  CHECK(schedule.tasks[0].feature_names == std::vector<std::string>{"tail", "colour+feet", "legs", "body"});
  CHECK(code_of(study.cells[0].tasks[0].appearance.displayed({0, 1, 0, 0})) == "1100000100");
  CHECK(code_of(study.cells[0].tasks[0].appearance.displayed({1, 0, 0, 1})) == "0001100100");
  CHECK(std::get<TextStep>(schedule.steps.at(0)).text == "F: A\n1: B\nLeft: Sea\n\nWeiter mit Return");
  CHECK(std::get<TextStep>(schedule.steps.at(6)) == TextStep{TextStep::Kind::rest, "1/2\n\nWeiter mit Return"});
  CHECK(feedback_text(schedule, {.category = "C"}, "") == "Too slow. The answer is Sea.");
  CHECK(study.analysis == SettingTexts{{"models", "exemplar,prototype"}, {"permutations", "50"}, {"max-c", "20.5"}});

  std::multiset<std::string> test;
  for (const Step& step : std::span(schedule.steps).subspan(12)) {
    const auto& trial = std::get<TrialStep>(step);
    test.insert(code_of(trial.stimuli.at(0).features) + trial.category + (trial.old ? " old" : ""));
  }
  CHECK(test == std::multiset<std::string>{"0000A old", "0011C old", "1111B", "0100A", "0001"});
}

TEST_CASE("a lab's own stimulus set is found beside its config") {
  const ScratchFolder folder;
  std::filesystem::copy(source_folder() / "assets/stimuli/animal", folder / "our pictures");
  replace_file(folder / "study.json", edited(three_categories, "animal", "our pictures"));
  CHECK(load_study(folder / "study.json").stimulus_sets[0]->folder == folder / "our pictures");
}

TEST_CASE("conditions are filled by weight, or by name") {
  const Study study = study_from(three_categories);
  std::map<std::string, std::size_t> counts;
  for (std::size_t i = 0; i < 40; ++i) {
    ++counts[choose_cell(study, 5, i).condition];
    if (i % 4 == 3) CHECK(counts["common"] == 3 * counts["rare"]);
    CHECK(choose_cell(study, 5, i, "rare").condition == "rare");
  }
  CHECK_THROWS_WITH_AS(choose_cell(study, 5, 0, "comon"), Contains("Did you mean \"common\"?"), InputError);
}

TEST_CASE("a schedule follows from its seed, and reads back whole from JSON") {
  for (const Study& study : {load_study(shipped_config("bowman2020.json")), load_study(shipped_config("demo.json")),
                             study_from(three_categories), study_from(lab_study)}) {
    const std::uint64_t seed = 0xfedcba9876543211;
    Schedule schedule = draw_schedule(study, study.cells.back(), seed);
    CHECK(schedule == draw_schedule(study, study.cells.back(), seed));
    CHECK(schedule.steps != draw_schedule(study, study.cells.back(), seed + 1).steps);
    std::get<TrialStep>(schedule.steps.back()).stimuli[0].features[0] = 0.1;
    CHECK(schedule_from_json(Json::parse(to_json(schedule).compact(), "journal")) == schedule);
  }
}

TEST_CASE("a damaged schedule is refused") {
  const Study study = study_from(three_categories);
  const std::string text = to_json(draw_schedule(study, study.cells[0], 1)).compact();
  for (const std::string& damaged :
       {edited(text, R"("phase":1)", R"("phase":2)"), edited(text, R"("features":")", R"("features":"0)"),
        edited(text, R"("category":"A")", R"("category":"D")"), edited(text, R"(["0000",)", "[")}) {
    CHECK_THROWS_AS(schedule_from_json(Json::parse(damaged, "journal")), InputError);
  }
}

TEST_CASE("the demo has all three phases, self-paced, in about three minutes") {
  const Study study = load_study(shipped_config("demo.json"));
  const Schedule schedule = draw_schedule(study, study.cells.at(0), 1);
  REQUIRE(schedule.phases.size() == 3);
  for (const Phase& phase : schedule.phases) CHECK((!phase.timing.stimulus && !phase.timing.response_window));
  CHECK(std::abs(expected_seconds(schedule) - 180) < 30);
}

TEST_CASE("the summary counts each cell's trials and minutes") {
  // 160 trials of 7.5 s, 104 of 12 s and 13 screens of 10 s.
  CHECK(doctest::String(plain_text(summary_of(load_study(shipped_config("bowman2020.json")))).c_str()) ==
        Contains("5x60         1/7       160           52              52     43.0"));
}

}  // namespace
}  // namespace kindred::testing
