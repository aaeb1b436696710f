#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "models/core/errors.hpp"
#include "tests/runtime/design/mistakes.hpp"

namespace kindred::testing {
namespace {

constexpr std::uint64_t seeds_tried = 60;

std::string config_with(std::string_view phases, std::string_view structure = R"({
      "prototypes": {"A": "000000", "B": "111111", "C": "000111"}, "transfer": {"B": ["000001"]},
      "training": {"A": ["100000", "010000"], "B": ["011111", "101111"], "C": ["001111", "000110"]}})") {
  return fmt::format(R"({{"name": "items",
    "stimuli": {{"set": "animal", "features": ["colour", "body", "tail", "head", "crown", "feet"]}},
    "categories": [{{"name": "A", "key": 1}}, {{"name": "B", "key": 2}}, {{"name": "C", "key": 3}}],
    "structure": {}, "phases": [{}]}})",
                     structure, phases);
}

std::vector<Schedule> schedules_of(const Study& study) {
  std::vector<Schedule> schedules;
  schedules.reserve(seeds_tried);
  for (std::uint64_t seed = 0; seed < seeds_tried; ++seed)
    schedules.push_back(draw_schedule(study, study.cells[0], seed));
  return schedules;
}

std::string code_in(const TrialStep& trial) { return code_of(trial.stimuli[0].features); }

std::map<std::string, int> showings(const std::vector<TrialStep>& trials) {
  std::map<std::string, int> counts;
  for (const TrialStep& trial : trials) ++counts[code_in(trial)];
  return counts;
}

std::string categories_in(const std::vector<TrialStep>& trials) {
  std::string letters;
  for (const TrialStep& trial : trials) letters += trial.category;
  return letters;
}

std::size_t switches_in(const std::string& letters) {
  std::size_t switches = 0;
  for (std::size_t i = 1; i < letters.size(); ++i) switches += letters[i] != letters[i - 1] ? 1 : 0;
  return switches;
}

TEST_CASE("every block has each item at its frequency, within the limit on runs") {
  const Study study = study_from(config_with(
      R"({"role": "training", "blocks": 3, "max-run": 2, "frequencies": {"100000": 5, "A": 2, "B": 3, "000110": 0}})"));
  const std::map<std::string, int> wanted{{"100000", 5}, {"010000", 2}, {"011111", 3}, {"101111", 3}, {"001111", 1}};
  for (const Schedule& schedule : schedules_of(study)) {
    for (int block = 1; block <= 3; ++block) CHECK(showings(trials_of(schedule, 0, block)) == wanted);
    CHECK(categories_in(trials_of(schedule, 0)).find("AAA") == std::string::npos);
  }
}

TEST_CASE("misleading feedback keeps to its share for each item, in each block and in all, and may fall on any trial") {
  const Study study = study_from(config_with(R"({"role": "training", "blocks": 4, "repeats": 5,
      "validity": {"A": 0.8, "011111": 0.55, "C": 0.87}}, {"role": "categorization", "items": {"as-in": "training"}})"));
  const std::map<std::string, double> misleading{{"100000", 0.2}, {"010000", 0.2},  {"011111", 0.45},
                                                 {"101111", 0},   {"001111", 0.13}, {"000110", 0.13}};
  std::set<std::size_t> places;
  double rounded_share = 0;
  for (const Schedule& schedule : schedules_of(study)) {
    std::map<std::pair<std::string, int>, double> misled;  // block 0 is for all
    std::map<std::string, int> given_for_first;
    for (std::size_t place = 0; const TrialStep& trial : trials_of(schedule, 0)) {
      ++place;
      if (trial.category == trial.details.at(0).second) continue;
      for (const int block : {0, trial.block}) ++misled[{code_in(trial), block}];
      if (code_in(trial) == "100000") ++given_for_first[trial.category];
      places.insert(place);
    }
    for (const auto& [code, share] : misleading) {
      for (int block = 0; block <= 4; ++block)
        CHECK(std::abs(misled[{code, block}] - share * (block == 0 ? 20 : 5)) < 1 - 1e-9);
    }
    CHECK(given_for_first == std::map<std::string, int>{{"B", 2}, {"C", 2}});
    rounded_share += misled[{"001111", 0}] / 20 / seeds_tried;
    for (const TrialStep& trial : trials_of(schedule, 1))
      CHECK((trial.category == "A") == (misleading.at(code_in(trial)) == 0.2));
  }
  CHECK(places.size() == 120);
  CHECK(rounded_share == doctest::Approx(0.13).scale(0).epsilon(0.08));
}

TEST_CASE("blocked, interleaved and listed orders, and a share of repeated categories") {
  const Study study = study_from(config_with(R"(
      {"role": "training", "name": "a", "blocks": 2, "repeats": 3, "order": "blocked"},
      {"role": "training", "name": "b", "blocks": 2, "repeats": 2, "order": "interleaved"},
      {"role": "training", "name": "c", "frequencies": 7, "order": {"same-category": 0.75}},
      {"role": "training", "name": "d", "frequencies": {"A": 9}, "order": {"same-category": 0}},
      {"role": "categorization", "items": {"list": ["111111", "000001", "100000"]}, "order": "listed", "blocks": 3})"));
  std::set<std::string> blocked_orders;
  for (const Schedule& schedule : schedules_of(study)) {
    for (const int block : {1, 2}) {
      const std::vector<TrialStep> trials = trials_of(schedule, 0, block);
      CHECK(switches_in(categories_in(trials)) == 2);
      CHECK(showings(trials).at("100000") == 3);
      blocked_orders.insert(categories_in(trials));
    }
    const std::string turns = categories_in(trials_of(schedule, 1));
    CHECK(switches_in(turns) == 23);
    for (std::size_t round = 0; round < 24; round += 3) CHECK(std::set(&turns[round], &turns[round + 3]).size() == 3);
    CHECK(switches_in(categories_in(trials_of(schedule, 2))) == 10);  // a quarter of 41
    CHECK(showings(trials_of(schedule, 2)).at("000110") == 7);
    CHECK(switches_in(categories_in(trials_of(schedule, 3))) >= 7);  // four other items allow 8 at most
    CHECK(categories_in(trials_of(schedule, 4)) == "BBA");
  }
  CHECK(blocked_orders.size() == 6);
}

TEST_CASE("new draws within a limit use every item before any comes again") {
  const Study study =
      study_from(config_with(R"({"role": "training", "blocks": 4, "new-draws": true, "item-limit": 3})"));
  for (const Schedule& schedule : schedules_of(study)) {
    std::vector<TrialStep> trials = trials_of(schedule, 0);
    for (const auto& [code, times] : showings(trials)) CHECK(times == 2);
    trials.resize(6);
    CHECK(showings(trials).size() == 6);
  }
}

TEST_CASE("a test gives feedback if asked, and its items stay new") {
  constexpr std::string_view phases =
      R"({"role": "training"}, {"role": "categorization", "feedback": {}, "items": {"transfer": true}})";
  const Schedule schedule = schedules_of(study_from(config_with(phases))).front();
  CHECK(schedule.phases[1].feedback);
  CHECK(schedule.phases[1].timing.feedback == 1);
  CHECK(!trials_of(schedule, 1).at(0).old);
  // Equally near B and C.
  CHECK_THROWS_WITH_AS(
      study_from(config_with(phases,
                             R"({"prototypes": {"A": "000000", "B": "111111", "C": "001111"}, "transfer": ["101111"],
                                       "training": {"A": ["100000"], "B": ["111110"], "C": ["001110"]}})")),
      doctest::Contains("no feedback"), InputError);
}

TEST_CASE("new draws in each block, fresh items that recur, and tests after the last block") {
  const Study study = study_from(config_with(R"(
      {"role": "training", "blocks": 3, "new-draws": true, "items": {"fresh": {"distances": [1], "each": 1}, "only": ["A", "B"]}},
      {"role": "categorization", "name": "probe", "after-blocks": [1, 3], "fit-as": "probes",
       "items": {"fresh": {"distances": [1], "each": 3, "recur": true}}},
      {"role": "recognition", "answers": {"old": {"key": "F"}, "new": {"key": "J"}}, "items": {"as-in": "training", "training": true}})"));
  for (const Schedule& schedule : schedules_of(study)) {
    const std::map<std::string, int> trained = showings(trials_of(schedule, 0));
    CHECK(trained.size() == 6);
    CHECK(categories_in(trials_of(schedule, 0)).find('C') == std::string::npos);
    CHECK(std::get<TrialStep>(schedule.steps.at(2 + 9 + 4)).phase == 2);
    CHECK(schedule.phases[1].segment == schedule.phases[2].segment);
    CHECK(trials_of(schedule, 3).size() == 12);
    for (const TrialStep& trial : trials_of(schedule, 3)) CHECK(trial.old == trained.contains(code_in(trial)));
  }
}

TEST_CASE("a list of trials keeps its order, right answers, times and further columns, however it was saved") {
  const std::string config = config_with(R"({"role": "training", "trials": "table.csv", "criterion": {"accuracy": 1}},
      {"role": "training", "name": "shuffled", "trials": "table.csv", "order": "mixed"})");
  for (const char* table :
       {"block,item,category,fixation,note\n1,100000,,2.5,x\n1,100000,B,,y\n1,000001,,,\n2,011111,,1,z\n",
        "My list\r\n\r\nBlock;Item;Category;Fixation;Note\r\n1;100000;;2,5;x\r\n1;100000;b;;y\r\n;;;;\r\n"
        "1;000001;;;\r\n2;011111;;1;z"}) {
    std::set<std::string> orders;
    for (const Schedule& schedule : schedules_of(study_from(config, table))) {
      const std::vector<TrialStep> trials = trials_of(schedule, 0);
      CHECK(categories_in(trials) == "ABBB");
      CHECK(timing_of(schedule.phases[0], trials[0]).fixation == 2.5);
      CHECK(timing_of(schedule.phases[0], trials[1]).fixation == 0.5);
      CHECK(trials[1].details == Details{{"extra_note", "y"}});
      CHECK(trials[2].criterion.value().correct == 3);
      CHECK(trials[3].block == 2);
      orders.insert(categories_in(trials_of(schedule, 1)));
      for (const TrialStep& trial : trials_of(schedule, 1, 1))
        CHECK((timing_of(schedule.phases[1], trial).fixation == 2.5) == (trial.category == "A"));
    }
    CHECK(orders == std::set<std::string>{"ABBB", "BABB", "BBAB"});
  }
}

constexpr std::string_view table_of_items =
    "name,stimulus,category,use,times,mood\nant,100000,A,,2,calm\nbee,011111,B,Training,,\ncod,000110,C,,,\n"
    "dab,100001,C,transfer,4,odd\n";

TEST_CASE("a table gives items their names, true categories and frequencies") {
  const Study study = study_from(config_with(R"({"role": "training", "frequencies": {"bee": 3}},
      {"role": "categorization", "items": {"transfer": true, "list": ["ant"]}, "order": "listed"})",
                                             R"({"table": "table.csv"})"),
                                 table_of_items);
  const Schedule schedule = draw_schedule(study, study.cells[0], 1);
  CHECK(showings(trials_of(schedule, 0)) == std::map<std::string, int>{{"100000", 2}, {"011111", 3}, {"000110", 1}});
  const std::vector<TrialStep> test = trials_of(schedule, 1);
  CHECK(categories_in(test) == "CA");
  CHECK(test[0].stimuli[0].name == "dab");
  CHECK(test[1].details == Details{{"extra_mood", "calm"}});
  CHECK(schedule_from_json(Json::parse(to_json(schedule).compact(), "")) == schedule);
}

TEST_CASE("a mistake in a table is refused with its row and a remedy") {
  const std::string items = config_with(R"({"role": "training"})", R"({"table": "table.csv"})");
  const auto with = [](std::string_view from, std::string_view to) {
    return std::string(table_of_items).replace(table_of_items.find(from), from.size(), to);
  };
  const std::string list =
      config_with(R"({"role": "training", "trials": "table.csv", "timing": {"response-window": 2}})");
  for (const auto& [config, table, place, remedy] : std::vector<std::array<std::string, 4>>{
           {items, with("011111", "11111"), "row 3", "leading zeros"},
           {items, with("011111", "100000"), "row 3", "listed twice"},
           {items, with("bee", "Ant"), "row 3", "its own name"},
           {items, with(",B,", ",Other,"), "row 3", "A, B, C"},
           {items, with(",B,", ",,"), "row 3", "no \"category\""},
           {items, with("Training", "trainning"), "row 3", "\"training\"?"},
           {items, with(",2,", ",1.5,"), "row 2", "whole number"},
           {items, with("cod,000110,C", "cod,000110,A"), "structure", "no training item of \"C\""},
           {list, "item,block\n100000,1\n100000,3\n", "row 3", "Number the blocks"},
           {list, "item,block\n100000,\n100000,1\n", "row 3", "Number the blocks"},
           {list, "item,fixation\n100000,500\n", "row 2", "milliseconds"},
           {list, "item,prompt-delay\n100000,2\n", "row 2", "shorter"},
           {list, "f1,f2,f3,f4,f5,f6\n1,2,1,1,1,1\n", "row 2", "0 or 1"},
           {list, "animal,note\n100000,x\n", "row 1", "which item"}}) {
    const std::string message = refusal_of(config, table);
    CHECK(message.c_str() == doctest::Contains(place.c_str()));
    CHECK(message.c_str() == doctest::Contains(remedy.c_str()));
  }
  for (const auto& [phase, remedy] : {std::pair{R"("frequencies": {"111110": 2})", "no category or item of this phase"},
                                      {R"("order": "blocked", "max-run": 2)", "Remove one of the two"},
                                      {R"("order": "interleaved", "frequencies": {"A": 2})", "equally many"},
                                      {R"("validity": 80)", "from 0 to 1"},
                                      {R"("new-draws": true)", "Nothing is drawn"}}) {
    CHECK(refusal_of(config_with(fmt::format(R"({{"role": "training", {}}})", phase))).c_str() ==
          doctest::Contains(remedy));
  }
}

}  // namespace
}  // namespace kindred::testing
