#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "tests/runtime/design/mistakes.hpp"
#include "tests/support/schedules.hpp"

namespace kindred::testing {
namespace {

const Study& lab() {
  static const Study loaded = study_from(lab_study);
  return loaded;
}

Schedule lab_schedule(std::size_t number = 0) { return draw_schedule(lab(), lab().cells[0], 11 + number, number); }

// A letter for each screen of text, and the phase's index for each trial.
std::string outline(const Schedule& schedule) {
  std::string text;
  for (const Step& step : schedule.steps) {
    const auto* trial = std::get_if<TrialStep>(&step);
    text += trial != nullptr ? static_cast<char>('0' + trial->phase)
                             : "irp"[static_cast<int>(std::get<TextStep>(step).kind)];
  }
  return text;
}

TEST_CASE("practice, observation, breaks, interim tests and scanner blocks come in order") {
  const Schedule schedule = lab_schedule();
  const std::string block(20, '2');
  CHECK(outline(schedule) == "i00111r111r11" + block + "33" + block + block + "44" + block + "555555p6666p6666");
  std::vector<std::string> segments;
  segments.reserve(schedule.phases.size());
  for (const Phase& phase : schedule.phases) segments.push_back(phase.segment);
  CHECK(segments ==
        std::vector<std::string>{"", "", "", "interim after block 1", "interim after block 3", "", "final"});
  CHECK(schedule.phases[0].practice);
  CHECK(trials_of(schedule, 0)[0].category != trials_of(schedule, 0)[1].category);
  CHECK((schedule.phases[1].task.is_answered_by(Controls::Reply::none) && !schedule.phases[1].feedback));
  CHECK(observation_text(schedule, {.phase = 1, .category = "B"}) == "A Lake.");
  CHECK(std::get<TextStep>(schedule.steps[6]) ==
        TextStep{TextStep::Kind::rest, "3/8\n\nWeiter: Leertaste", {}, 20, "3/8"});
  CHECK(schedule.equipment == Equipment{true, true, 8, EventCodes{200, 2, 3}});
  CHECK(schedule.pulse_key == "5");
  CHECK(lab().backup.is_absolute());
}

TEST_CASE("self-paced observation says how to go on") {
  const Study study = study_from(edited(lab_study, R"({"stimulus": 2})", "{}"));
  CHECK(observation_text(draw_schedule(study, study.cells[0], 1), {.phase = 1, .category = "A"}) ==
        "A Hill.\nWeiter: Leertaste");
}

TEST_CASE("a criterion judges its own blocks, and skips the rest of training with its tests") {
  for (const std::size_t blocks : {1, 2}) {
    const Study study = study_from(edited(lab_study, "\"blocks\": 1", "\"blocks\": " + std::to_string(blocks)));
    const Schedule schedule = draw_schedule(study, study.cells[0], 1);
    const std::string steps = outline(schedule);
    std::size_t criteria = 0;
    for (std::size_t step = 0; step < steps.size(); ++step) {
      const auto* trial = std::get_if<TrialStep>(&schedule.steps[step]);
      if (trial == nullptr || !trial->criterion) continue;
      ++criteria;
      const Criterion& rule = *trial->criterion;
      CHECK(std::ranges::count(steps.substr(rule.first_step, step + 1 - rule.first_step), '2') == 20 * blocks);
      CHECK(rule.correct == 11 * blocks);
      CHECK(rule.skip_to == steps.find('5'));
    }
    CHECK(criteria == 4 - blocks);
  }
}

TEST_CASE("jitter fills its range, and a scanner's blocks all last as long") {
  std::set<double> drawn;
  for (std::size_t number = 0; number < 20; ++number) {
    const Schedule schedule = lab_schedule(number);
    for (const TrialStep& trial : trials_of(schedule, 2)) drawn.insert(timing_of(schedule.phases[2], trial).fixation);
    const std::vector<TrialStep> scanned = trials_of(schedule, 6);
    for (const std::size_t first : {0, 4}) {
      double due = 6;
      for (const TrialStep& trial : std::span(scanned).subspan(first, 4)) {
        CHECK(trial.onset == due);
        due += 3 + trial.timing.value().fixation;
      }
      CHECK(due == 6 + 4 * 3 + 2 * 2 + 2 * 6);
    }
  }
  CHECK(drawn.size() > 700);
  CHECK((*drawn.begin() >= 0.5 && *drawn.begin() < 0.51 && *drawn.rbegin() > 1.49 && *drawn.rbegin() <= 1.5));
}

TEST_CASE("counterbalancing evens out each factor in every round, and crosses them all") {
  const std::map<std::string, std::size_t> levels{
      {"keys", 2}, {"labels", 2}, {"values", 2}, {"features", 3}, {"answer_keys", 2}};
  std::set<std::map<std::string, std::string>> combinations;
  std::map<std::string, std::set<std::string>> round;
  for (std::size_t number = 0; number < 96; ++number) {
    const auto given = lab_schedule(number).tasks[0].counterbalancing;
    combinations.insert(given);
    for (const auto& [factor, count] : levels) {
      if (number % count == 0) round[factor].clear();
      CHECK(round[factor].insert(given.at(factor)).second);
    }
    if (number == 47) CHECK(combinations.size() == 48);
  }
}

TEST_CASE("what is recorded of the counterbalancing is what the participant is shown") {
  const auto& parts = lab().cells[0].tasks[0].appearance.set->features;
  for (std::size_t number = 0; number < 48; ++number) {
    const Schedule schedule = lab_schedule(number);
    const auto recorded = [&](const std::string& factor, const std::string& pair) {
      return schedule.tasks[0].counterbalancing.at(factor).find(pair) != std::string::npos;
    };
    const std::vector<Choice>& choices = schedule.phases[2].task.as<tasks::Choose>()->choices;
    CHECK(choices[0].key + choices[0].button + choices[1].key + choices[1].button == "f1jdpright");
    const Choice& a = *std::ranges::find(choices, "A", &Choice::response);
    CHECK((recorded("keys", "A=" + a.key) && recorded("labels", "A=" + a.label)));
    CHECK(schedule.phases[6].task.as<tasks::Choose>()->choices == choices);
    CHECK(observation_text(schedule, {.phase = 1, .category = "A"}) == "A " + a.label + ".");
    const auto& page = std::get<TextStep>(schedule.steps[0]);
    CHECK(page.text.starts_with((a.key == "f" ? "F is " : "J is ") + a.label));

    const auto& item = std::get<ShownStimulus>(page.pictures.at(1).content);
    CHECK(code_of(item.features) == "100");
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const bool reversed = recorded("features", "=" + parts[part].name) && recorded("values", "reversed");
      CHECK((item.displayed[part] == 1) == (recorded("features", "f1=" + parts[part].name) != reversed));
    }
  }
}

TEST_CASE("places are filled by weight, differ between PCs, and are refilled after a dropout") {
  const auto fill = [](std::string_view prefix) {
    std::vector<Place> held;
    while (held.size() < 30) {
      held.push_back(next_place(lab(), prefix, held));
      if (held.size() % 3 == 0) CHECK(std::ranges::count(held, "rare", &Place::cell) == held.size() / 3);
    }
    return held;
  };
  const std::vector<Place> all = fill("A");
  CHECK(all == fill("a"));
  CHECK(all != fill("B"));
  for (const Place& dropout : all) {
    std::vector<Place> held = all;
    std::erase(held, dropout);
    CHECK(next_place(lab(), "A", held) == dropout);
    CHECK(cell_of(lab(), dropout).condition == dropout.cell);
  }
  CHECK(next_place(lab(), "A", all, "rare") == Place{"rare", 10});
}

TEST_CASE("intake values are tidied, or refused with what to type") {
  const auto& fields = lab().intake;
  CHECK(intake_value(fields[0], " 21 ") == "21");
  CHECK(intake_value(fields[1], "left") == "Left");
  CHECK(intake_value(fields[1], " ").empty());
  CHECK(intake_value(fields[2], "1,75") == "1.75");
  for (const char* typed : {"17", "100", "21.5", "twenty", "nan"}) {
    CHECK_THROWS_WITH_AS(intake_value(fields[0], typed), "Age: give a whole number from 18 up to 99.", InputError);
  }
  CHECK_THROWS_AS(intake_value(fields[0], ""), InputError);
  CHECK_THROWS_WITH_AS(intake_value(fields[1], "both"), "hand: give one of Left, Right.", InputError);
}

TEST_CASE("combinations that cannot work are refused with the remedy") {
  check_mistakes(lab_study,
                 {{R"("response-window": 3,)", "", "at phases[5].scanner:", "Add \"response-window\""},
                  {R"("timing": {"stimulus": 2})", R"("scanner": {})", "at phases[1].scanner:", "Add \"stimulus\""},
                  {R"("repeats": 2)", R"("scanner": {})", "at phases[1].break-every:", "between blocks"},
                  {R"("key": "F")", R"("key": 5)", "at phases[5].scanner:", "\"pulse-key\""},
                  {R"("repeats": 2)", R"("criterion": {})", "at phases[1].criterion:", "with feedback"},
                  {R"("name": "final")", R"("criterion": {})", "at phases[5].criterion:", "with feedback"},
                  {"0.55", "90", "at phases[2].criterion.accuracy:", "write 0.9"},
                  {R"("blocks": 4,)", "", "at phases[2].criterion:", "Raise the phase's"},
                  {"[1, 3]", "[1, 5]", "at phases[3].after-blocks[1]:", "from 1 to 4"},
                  {"[1, 3]", "[1, 1]", "at phases[3].after-blocks[1]:", "twice"},
                  {R"("name": "final")", R"("after-blocks": [1])", "at phases[5].after-blocks:", "straight after"},
                  {"A {category}.", "Look.", "at phases[1].observation:", "Put {category}"},
                  {R"({"stimulus": 2})", R"({"stimulus": 2, "prompt-delay": {"from": 0, "to": 2}})",
                   "at phases[1].timing.stimulus:", "longer"},
                  {R"({"one-of": [2, 6]})", "[2, 6]", "at phases[5].timing.fixation:", "one-of"},
                  {R"("to": 1.5)", R"("to": 0.2)", "at phases[2].timing.fixation.to:", "from 0.5"},
                  {R"("break": "{trial}/{trials}",)", "", "at phases[1]:", "Add a \"break\""},
                  {"{key:A}", "{key:a}", "at phases[0].instructions[0].text:", "key:A"},
                  {"DpRight", "start", "at categories[1].button:", "already in use"},
                  {R"(, "button": 1)", "", "at categories[1]:", "to each"},
                  {"200", "2", "at equipment.event-codes:", "its own"},
                  {"\"Space\"", "\"Spce\"", "at language.key-names.Spce:", "Did you mean \"Space\"?"},
                  {R"("paused": "Pause")", R"("font": "hands.svg")", "at language.font:", ".ttf"},
                  {R"("type": "whole",)", "", "at intake[0]:", "Only a number"},
                  {"height", "age", "at intake[2].name:", "already taken"},
                  {"copies", "~/copies", "at backup:", "in full"}});
}

TEST_CASE("Lab failure: a missing instruction image is refused at load") {
  const std::string place = "at phases[0].instructions[0].pictures[0].file:";
  check_mistakes(lab_study, {{"hands.svg", "hand.svg", place, "There is no file"},
                             {"hands.svg", "", place, "There is no file"},
                             {"hands.svg", "study.json", place, "PNG or SVG"},
                             {R"("prototypes": {"A": "000", "B": "111"},)", "", "at phases[0]", "Add \"prototypes\""}});
  CHECK(lab().files.at(0).checksum == checksum(lab().files[0].contents()));
}

TEST_CASE("Lab failure: \"F\" or 1 in the config is the same key as \"f\" or \"1\"") {
  const auto with_key = [](const std::string& key) {
    const Study study = study_from(edited(lab_study, "\"F\"", key));
    return draw_schedule(study, study.cells[0], 1);
  };
  CHECK(with_key("\"F\"") == with_key("\" f\""));
  CHECK(with_key("1") == with_key("\"1\""));
  CHECK(with_key("1").phases[0].task.as<tasks::Choose>()->choices[0].key == "1");
}

TEST_CASE("Lab failure: a scanner's pulse cannot be an answer in a phase outside the scanner") {
  const std::string config = R"({"name": "scan", "stimuli": {"set": "animal", "features": ["colour", "tail"]},
    "categories": [{"name": "Hill", "key": "F"}, {"name": "Lake", "key": "J"}],
    "structure": {"training": {"Hill": ["00"], "Lake": ["11"]}},
    "phases": [{"role": "training", "scanner": {}, "timing": {"stimulus": 2, "response-window": 2}},
               {"name": "after", "items": {"training": true}, "role": "categorization"}]})";
  CHECK_NOTHROW(study_from(config));
  for (const char* answered : {R"("categorization", "confidence": {})",
                               R"("recognition", "answers": {"old": {"key": "5"}, "new": {"key": "6"}})"}) {
    check_mistakes(config, {{R"("categorization")", answered, "at phases[0].scanner:", R"(in the phase "after")"}});
  }
}

TEST_CASE("Lab failure: instructions that counterbalancing would make untrue are refused") {
  const auto study_saying = [](const std::string& varied, const std::string& text) {
    study_from(R"({"name": "said", "stimuli": {"set": "animal", "features": ["colour", "tail"]},
      "categories": [{"name": "Hill", "key": "A"}, {"name": "Lake", "key": "L"}], "counterbalance": {")" +
               varied +
               R"(": true}, "structure": {"training": {"Hill": ["00"], "Lake": ["11"]}},
      "phases": [{"role": "training", "instructions": [")" +
               text + R"("]}]})");
  };
  for (const auto& [varied, text] : {std::pair("keys", "Press A for Hill and L for Lake."),
                                     {"keys", "A = hill\\nL = lake"},
                                     {"keys", "Press A for {label:Hill}, and L otherwise."},
                                     {"labels", "A: Hill. L: Lake."},
                                     {"labels", "Press {key:Hill} for Hill."}}) {
    CHECK_THROWS_WITH_AS(study_saying(varied, text), doctest::Contains("untrue for some"), InputError);
  }
  for (const auto& [varied, text] : {std::pair("values", "Press A for Hill and L for Lake."),
                                     {"keys", "A Hill animal is shy. {keys}"},
                                     {"keys", "Rest your fingers on A and L. There are Hill and Lake animals."},
                                     {"keys", "Press {key:Hill} for Hill."},
                                     {"labels", "Press A for {label:Hill} and L for {label:Lake}."}}) {
    CHECK_NOTHROW(study_saying(varied, text));
  }
}

TEST_CASE("Lab failure: a config's ordering limit is refused at load, or holds across blocks for 10,000 seeds") {
  const std::string config = R"({"name": "tight", "stimuli": {"set": "animal", "features": ["colour", "tail", "legs"]},
    "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}],
    "structure": {"training": {"A": ["000", "001", "010", "100", "110"], "B": ["111", "011"]}},
    "phases": [{"role": "training", "blocks": 2, "max-run": 2}]})";
  check_mistakes(config, {{"\"blocks\": 2", "\"blocks\": 3", "at phases[0]", "Raise \"max-run\""}});
  const Study study = study_from(config);
  for (std::uint64_t seed = 0; seed < 10000; ++seed) {
    std::string order;
    for (const Step& step : draw_schedule(study, study.cells[0], seed).steps)
      order += std::get<TrialStep>(step).category;
    REQUIRE((order.size() == 14 && order.find("AAA") == std::string::npos));
  }
}

}  // namespace
}  // namespace kindred::testing
