#include "models/core/random.hpp"
#include "tests/runtime/session/lab.hpp"

namespace kindred::testing {
namespace {

TEST_CASE("a self-paced session shows each screen once, for its time") {
  Lab lab({{"space", 1}, {"f", 3}, {"f", 7.5}});
  CHECK(lab.run(training_schedule(self_paced)));
  CHECK(lab.flips == Lines{"0 page", "1 cross", "2 picture prompt", "3 picture Yes", "4 cross", "5 picture prompt",
                           "7.5 picture No", "8.5 cross", "9.5 page"});
  CHECK(lab.state.trials.front() == TrialRecord{1, 2, 2, 4, 3, 4, KeyPress{"f", 3}, "Low", 2});
}

TEST_CASE("a fixed stimulus outlasts a quick answer, and feedback waits for its delay") {
  Timing timing = brief;
  timing.feedback_delay = 0.5;
  Lab lab({{"space", 1}, {"f", 3.5}});
  lab.run(training_schedule(timing, 1));
  CHECK(lab.flips == Lines{"0 page", "1 cross", "2 picture", "3 picture prompt", "3.5 picture", "4", "4.5 Yes",
                           "5.5 cross", "6.5 page"});
}

TEST_CASE("Lab failure: keys before the choices, during feedback or after an answer are early, and never scored") {
  Lab lab({{"space", 1}, {"j", 2.5}, {"f", 3.25}, {"j", 3.5}, {"j", 4.5}, {"j", 5.5}});
  lab.run(training_schedule(brief));
  CHECK(lab.state.trials[0].response == "Low");
  CHECK(lab.state.trials[1].response.empty());
  CHECK(lab.state.unscored_keys ==
        std::vector<UnscoredKey>{{1, {"j", 2.5}}, {1, {"j", 3.5}}, {1, {"j", 4.5}}, {1, {"j", 5.5}}});
}

TEST_CASE("Lab failure: an answer after the stimulus has gone is scored inside the window, and late outside it") {
  Lab lab({{"space", 1}, {"f", 5}, {"j", 11.25}, {"f", 12.5}});
  lab.run(training_schedule(brief));
  CHECK(lab.state.trials[0].response == "Low");
  CHECK(lab.state.trials[0].stimulus_offset == 4);
  CHECK(lab.state.trials[1].response.empty());
  CHECK(std::ranges::count(lab.flips, "11 Too slow") == 1);
  CHECK(lab.state.unscored_keys == std::vector<UnscoredKey>{{2, {"j", 11.25}, true}, {2, {"f", 12.5}, false}});
}

TEST_CASE("a key pressed while a flip is stalled belongs to the screen that was still up") {
  Lab lab({{"space", 1}, {"f", 3}, {"j", 5.125}, {"j", 7}});
  lab.stall = {{5, 0.25}};
  lab.run(training_schedule(self_paced));
  CHECK(lab.state.trials[1].onset == 5.25);
  CHECK(lab.state.trials[1].answer == KeyPress{"j", 7});
  CHECK(lab.state.unscored_keys == std::vector<UnscoredKey>{{1, {"j", 5.125}}});
}

TEST_CASE("stray keys neither answer, nor turn a page, nor end the session") {
  Lab lab({{"hurry", 0.5}, {"f", 0.75}, {"space", 1}, {"end", 2.25}, {"q", 2.5}, {"space", 2.75}, {"j", 3}});
  CHECK(lab.run(training_schedule(self_paced, 1)));
  CHECK(lab.state.trials.front().answer == KeyPress{"j", 3});
  CHECK(lab.state.unscored_keys.empty());
}

// Input gives one event for a held key; the display's own tests check that.
TEST_CASE("Lab failure: a held key gives one response and turns one screen") {
  Schedule schedule = training_schedule(self_paced);
  schedule.continue_key = "f";
  Lab lab({{"f", 1}, {"f", 6}, {"quit", 20}});
  CHECK_FALSE(lab.run(schedule));
  CHECK(lab.flips == Lines{"0 page", "1 cross", "2 picture prompt", "6 picture Yes", "7 cross", "8 picture prompt"});
  CHECK(lab.state.trials.size() == 1);
}

TEST_CASE("buttons and clicks answer only where the study allows them") {
  Schedule schedule = training_schedule(self_paced);
  schedule.continue_button = "start";
  schedule.phases[0].task.as<tasks::Choose>()->choices[1].button = "f";
  schedule.equipment.mouse = true;
  const std::deque<KeyPress> script{{"start", 1, Device::gamepad}, {"f", 3, Device::gamepad}, {"f", 6, Device::mouse}};
  Lab lab(script);
  CHECK(lab.run(schedule));
  CHECK(lab.state.trials.at(0).response == "High");
  CHECK(lab.state.trials.at(1).response == "Low");
  CHECK(lab.column(schedule, "device") == Lines{"gamepad", "mouse"});
  schedule.equipment.mouse = false;
  CHECK_FALSE(Lab(script).run(schedule));
}

TEST_CASE("under random keys and stalls, the answer is the first key of the trial's own window, and no key is lost") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    models::RandomStream random{models::StreamKey(seed)};
    const auto maybe = [&](double longest) { return random.below(2) == 0 ? 0 : random.uniform(0, longest); };
    Timing timing{.prompt_delay = maybe(0.5), .feedback_delay = maybe(1), .feedback = maybe(1), .fixation = maybe(1)};
    timing.response_window = random.uniform(1, 2);
    if (random.below(2) == 0) timing.stimulus = random.uniform(0.1, 3);
    std::deque<KeyPress> keys{{"space", 1}};
    while (keys.back().time < 80)
      keys.push_back({random.below(2) == 0 ? "f" : "j", keys.back().time + maybe(3) + 0.01});

    Lab lab(keys);
    lab.flip_delay = 0.001 + maybe(0.3);
    REQUIRE(lab.run(training_schedule(timing, 8)));
    std::size_t answers = 0;
    for (const TrialRecord& trial : lab.state.trials) {
      const auto first = std::ranges::lower_bound(keys, trial.prompt_onset.value(), {}, &KeyPress::time);
      const bool in_time = first->time < trial.onset + *timing.response_window;
      CHECK(trial.answer == (in_time ? std::optional(*first) : std::nullopt));
      answers += in_time ? 1 : 0;
    }
    const auto during_trials = std::count_if(keys.begin(), keys.end() - std::ssize(lab.keys), [&](const KeyPress& key) {
      return key.time >= lab.state.trials.front().onset;
    });
    CHECK(answers + lab.state.unscored_keys.size() == during_trials);
  }
}

}  // namespace
}  // namespace kindred::testing
