#include "runtime/session/session.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <stdexcept>

#include "models/core/random.hpp"
#include "tests/support/schedules.hpp"

namespace kindred {
namespace {

using testing::training_schedule;
using Lines = std::vector<std::string>;

// Plays keys at set times on a virtual clock, and notes every flip. The key "quit" is the experimenter's chord.
struct Lab final : Clock, Display, Input, Journal {
  explicit Lab(std::deque<KeyPress> script) : keys(std::move(script)) {}

  bool run(const Schedule& schedule) { return run_session(schedule, state, {*this, *this, *this, *this}); }

  [[nodiscard]] Seconds now() const override { return time; }
  [[nodiscard]] Refresh refresh() const override { return {frame, frame > 0}; }
  void retry() override {}
  void prepare(std::span<const screen::Part> parts) override { prepared.assign(parts.begin(), parts.end()); }

  Seconds show(const screen::Screen& screen) override {
    time = (frame > 0 ? (std::floor(time / frame + 1e-6) + 1) * frame : time) + flip_delay;
    std::string line = fmt::format("{:g}", time);
    for (const screen::Part& part : screen) {
      constexpr std::array names{"page", "cross", "picture", "prompt"};
      const auto* const feedback = std::get_if<screen::Feedback>(&part);
      line += " " + (feedback != nullptr ? feedback->text : names.at(part.index()));
      if (!std::holds_alternative<screen::Fixation>(part)) CHECK(std::ranges::count(prepared, part) > 0);
      if (std::holds_alternative<screen::Picture>(part)) CHECK(synced >= last_trial_record);
    }
    flips.push_back(line);
    return time;
  }

  std::optional<InputEvent> wait_until(Seconds deadline) override {
    if (keys.empty() && deadline == never) return Command::quit;
    if (keys.empty() || keys.front().time > std::max(time, deadline)) {
      time = std::max(time, deadline);
      return std::nullopt;
    }
    const KeyPress press = keys.front();
    keys.pop_front();
    time = std::max(time, press.time);
    return press.key == "quit" ? InputEvent(Command::quit) : press;
  }

  std::size_t append(const Record& record) override {
    records.push_back(record);
    if (std::holds_alternative<TrialRecord>(record)) last_trial_record = records.size();
    return records.size();
  }

  SaveStatus wait_until_synced(std::size_t count, Seconds /*patience*/) override {
    if (count > disk_room) throw std::runtime_error("full");
    synced = std::max(synced, count);
    return {.synced = true};
  }

  std::deque<KeyPress> keys;
  Seconds frame = 0;  // 0 for a display that flips at once
  Seconds flip_delay = 0;
  std::size_t disk_room = 1000000;

  Seconds time = 0;
  SessionState state;
  std::vector<screen::Part> prepared;
  Lines flips;
  std::vector<Record> records;
  std::size_t last_trial_record = 0;
  std::size_t synced = 0;
};

constexpr Timing self_paced{.feedback = 1, .fixation = 1};
constexpr Timing brief{.prompt_delay = 1, .stimulus = 2, .response_window = 4, .feedback = 1, .fixation = 1};

TEST_CASE("a self-paced session shows each screen once, for its time") {
  Lab lab({{"space", 1}, {"f", 3}, {"f", 7.5}});
  CHECK(lab.run(training_schedule(self_paced)));
  CHECK(lab.flips == Lines{"0 page", "1 cross", "2 picture prompt", "3 picture Yes", "4 cross", "5 picture prompt",
                           "7.5 picture No", "8.5 cross", "9.5 page"});
  CHECK(lab.state.trials.front() == TrialRecord{1, 2, 2, 4, 3, 4, KeyPress{"f", 3}, "Low"});
  CHECK(lab.synced == lab.records.size());
}

TEST_CASE("a fixed stimulus outlasts a quick answer, and feedback waits for its delay") {
  Timing timing = brief;
  timing.feedback_delay = 0.5;
  Lab lab({{"space", 1}, {"f", 3.5}});
  lab.run(training_schedule(timing, 1));
  CHECK(lab.flips == Lines{"0 page", "1 cross", "2 picture", "3 picture prompt", "3.5 picture", "4", "4.5 Yes",
                           "5.5 cross", "6.5 page"});
}

TEST_CASE("keys before the choices, during feedback or after an answer are early, and never scored") {
  Lab lab({{"space", 1}, {"j", 2.5}, {"f", 3.25}, {"j", 3.5}, {"j", 4.5}, {"j", 5.5}});
  lab.run(training_schedule(brief));
  CHECK(lab.state.trials[0].response == "Low");
  CHECK(lab.state.trials[1].response.empty());
  CHECK(lab.state.unscored_keys ==
        std::vector<UnscoredKey>{{1, {"j", 2.5}}, {1, {"j", 3.5}}, {1, {"j", 4.5}}, {1, {"j", 5.5}}});
}

TEST_CASE("an answer after the stimulus has gone is scored inside the window, and late outside it") {
  Lab lab({{"space", 1}, {"f", 5}, {"j", 11.25}, {"f", 12.5}});
  lab.run(training_schedule(brief));
  CHECK(lab.state.trials[0].response == "Low");
  CHECK(lab.state.trials[0].stimulus_offset == 4);
  CHECK(lab.state.trials[1].response.empty());
  CHECK(std::ranges::count(lab.flips, "11 Too slow") == 1);
  CHECK(lab.state.unscored_keys == std::vector<UnscoredKey>{{2, {"j", 11.25}, true}, {2, {"f", 12.5}, false}});
}

TEST_CASE("a key pressed while a flip is stalled belongs to the screen that was still up") {
  Lab lab({{"space", 0.125}, {"space", 1}, {"f", 3}, {"j", 5.625}, {"j", 7}});
  lab.flip_delay = 0.25;
  lab.run(training_schedule(self_paced));
  CHECK(std::get<TextRecord>(lab.records.front()).continued == 1);
  CHECK(lab.state.trials[1].onset == 5.75);
  CHECK(lab.state.trials[1].answer == KeyPress{"j", 7});
  CHECK(lab.state.unscored_keys == std::vector<UnscoredKey>{{1, {"j", 5.625}}});
}

TEST_CASE("flips land on the frame nearest to their time") {
  Lab lab({{"space", 1}});
  lab.frame = 1.0 / 60;
  lab.run(training_schedule({.prompt_delay = 0.1, .stimulus = 0.5, .response_window = 0.5, .feedback = 1}, 20));
  for (const TrialRecord& trial : lab.state.trials) {
    CHECK(*trial.prompt_onset - trial.onset == doctest::Approx(0.1));
    CHECK(*trial.stimulus_offset - trial.onset == doctest::Approx(0.5));
    CHECK(*trial.fixation_onset - *trial.feedback_onset == doctest::Approx(1));
  }
  CHECK(lab.state.trials.size() == 20);
}

TEST_CASE("stray keys neither answer, nor turn a page, nor end the session") {
  Lab lab({{"escape", 0.5}, {"f", 0.75}, {"space", 1}, {"escape", 2.25}, {"q", 2.5}, {"space", 2.75}, {"j", 3}});
  CHECK(lab.run(training_schedule(self_paced, 1)));
  CHECK(lab.state.trials.front().answer == KeyPress{"j", 3});
  CHECK(lab.records.size() == 2);
}

TEST_CASE("quitting keeps every answer, and the folded records carry on at the first unanswered trial") {
  const Schedule schedule = training_schedule(self_paced);
  for (const Seconds when : {3.5, 4.5, 5.5}) {
    CAPTURE(when);
    Lab first({{"space", 1}, {"f", 3}, {"quit", when}});
    CHECK_FALSE(first.run(schedule));
    CHECK(first.records.back() == Record(StopRecord{when}));
    CHECK(first.synced == first.records.size());

    Lab second({{"j", 2}});
    for (const Record& record : first.records) second.state.apply(record);
    CHECK(second.state == first.state);
    CHECK(second.run(schedule));
    REQUIRE(second.state.trials.size() == 2);
    CHECK(second.state.trials[0].response == "Low");
    CHECK(second.state.trials[1].response == "High");
  }
}

TEST_CASE("no trial begins after one that could not be saved") {
  Lab lab({{"space", 1}, {"f", 3}, {"j", 6}});
  lab.disk_room = 1;
  CHECK_THROWS(lab.run(training_schedule(self_paced)));
  CHECK(lab.flips.back() == "4 cross");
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
}  // namespace kindred
