#include <doctest/doctest.h>

#include <map>
#include <set>

#include "runtime/design/outline/summary.hpp"
#include "tests/runtime/design/mistakes.hpp"

namespace kindred::testing {
namespace {

TEST_CASE("conditions and factors are crossed, and each cell has the changes of its own levels alone") {
  const Study study = study_from(everything_changes);
  std::vector<std::string> names;
  for (const Cell& cell : study.cells) {
    names.push_back(cell.name());
    const bool late = cell.levels.at("delay") == "late";
    CHECK(cell.weight == (late ? 2 : 1));
    CHECK((cell.thanks == "Bye") == cell.condition.starts_with("other"));
    REQUIRE(cell.tasks.size() == 2);
    for (const TaskPlan& task : cell.tasks) {
      CHECK(task.phases[0].phase.timing.feedback_delay == (late ? 3 : 0));
      CHECK(task.phases[0].phase.timing.feedback == 2);
      CHECK(task.category_labels[0] == (cell.version == "a" ? "Ay" : "A"));
      CHECK(task.phases.size() == (cell.version == "b" && task.name == "trees" ? 1 : 2));
    }
  }
  CHECK(names == std::vector<std::string>{"plain+now", "plain+late", "other+now (a)", "other+late (a)", "other+now (b)",
                                          "other+late (b)"});
  CHECK(study.stimulus_sets.size() == 2);
  CHECK(plain_text(summary_of(study)).c_str() ==
        doctest::Contains("Phases for plain+late, animals; plain+late, trees"));
}

TEST_CASE("a mistake in a change is reported where it was written") {
  check_mistakes(
      everything_changes,
      {{R"({"training": {"timing")", R"({"trainning": {"timing")", "factors.Delay[1].phases.trainning",
        R"("training"?)"},
       {R"("feedback-delay": 3)", R"("feedback-delay": 3000)", "training.timing.feedback-delay", "plain+late"},
       {R"("feedback-delay": 3)", R"("fixation": null)", "training.timing.fixation", "Found null"},
       {R"({"trees": {)", R"({"tress": {)", "tasks.tress", R"("trees"?)"},
       {R"("weight": 2,)", R"("thanks": "Ciao",)", "factors.Delay[1].thanks", "would be undone"},
       {R"("weight": 2,)", R"("analysis": {},)", "factors.Delay[1].analysis", "not known here"},
       {R"("name": "trees",)", R"("name": "Animals",)", "tasks[1].name", "already taken"},
       {R"("name": "trees",)", R"("name": "trees", "thanks": "",)", "tasks[1].thanks", "not known here"},
       {R"("Delay")", R"("the delay")", "factors.the delay", "names a column"}});
}

std::string study_of_tasks(std::size_t count) {
  Json tasks = Json::list();
  for (std::size_t task = 0; task < count; ++task) tasks.add(Json::object({{"name", std::string(1, 'a' + task)}}));
  return Json::parse(generated_structure, "")
      .set("tasks", tasks)
      .set("counterbalance", Json::object({{"tasks", true}, {"keys", true}}))
      .compact();
}

TEST_CASE("each task comes in each place, and after each other, equally often, and that is crossed with the keys") {
  for (const std::size_t count : {2, 3, 4}) {
    const Study study = study_from(study_of_tasks(count));
    const std::size_t orders = count % 2 == 0 ? count : 2 * count;
    std::map<std::string, std::size_t> places;
    std::map<std::string, std::size_t> successions;
    std::set<std::string> with_keys;
    for (std::size_t number = 0; number < 2 * orders; ++number) {
      const Schedule schedule = draw_schedule(study, study.cells[0], number, number);
      std::string order;
      for (const LearningTask& task : schedule.tasks) {
        if (number < orders) ++places[task.name + std::to_string(order.size())];
        if (number < orders && !order.empty()) ++successions[order.back() + task.name];
        order += task.name;
      }
      with_keys.insert(order + schedule.tasks[0].counterbalancing.at("keys"));
    }
    CHECK(places.size() == count * count);
    CHECK(successions.size() == count * (count - 1));
    for (const auto* tally : {&places, &successions}) {
      for (const auto& [what, times] : *tally) CHECK(times == orders / count);
    }
    CHECK(with_keys.size() == 2 * orders);
  }
}

TEST_CASE("tasks follow one another whole, each with its own stimuli, and a journal keeps them") {
  const Study study = study_from(everything_changes);
  for (std::size_t number = 0; number < 4; ++number) {
    const Schedule schedule = draw_schedule(study, study.cells[1], number, number);
    CHECK(schedule_from_json(Json::parse(to_json(schedule).compact(), "")) == schedule);
    std::size_t last = 0;
    for (const Step& step : schedule.steps) {
      const auto& trial = std::get<TrialStep>(step);
      CHECK(std::exchange(last, schedule.phases[trial.phase].learning_task) <=
            schedule.phases[trial.phase].learning_task);
      const bool trees = task_of(schedule, trial).name == "trees";
      CHECK(trial.stimuli[0].set == (trees ? 1 : 0));
      CHECK(trial.stimuli[0].features.size() == (trees ? 1 : 3));
    }
    CHECK(last == 1);
  }
}

TEST_CASE("an item looks the same in tasks that keep the stimuli, however many categories each has") {
  const Study study = study_from(R"({"name": "again", "stimuli": {"set": "animal", "features": ["colour", "tail"]},
    "counterbalance": {"keys": true, "values": true, "features": true}, "phases": [{"role": "training"}],
    "tasks": [{"name": "two", "categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}],
               "structure": {"training": {"A": ["00", "01"], "B": ["10"]}}},
              {"name": "three", "categories": [{"name": "A", "key": 1}, {"name": "B", "key": 2}, {"name": "C", "key": 3}],
               "structure": {"training": {"A": ["00"], "B": ["01"], "C": ["10"]}}}]})");
  for (std::size_t number = 0; number < 24; ++number) {
    std::set<std::pair<models::Stimulus, models::Stimulus>> looks;
    for (const Step& step : draw_schedule(study, study.cells[0], 1, number).steps)
      looks.emplace(std::get<TrialStep>(step).stimuli[0].features, std::get<TrialStep>(step).stimuli[0].displayed);
    CHECK(looks.size() == 3);
  }
}

}  // namespace
}  // namespace kindred::testing
