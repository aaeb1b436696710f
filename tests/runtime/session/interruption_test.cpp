#include "tests/runtime/session/lab.hpp"

namespace kindred::testing {
namespace {

// A participant who presses Space and F every second from `start` on.
std::deque<KeyPress> steady_keys(std::deque<KeyPress> keys, Seconds start) {
  for (int second = 0; second < 60; ++second)
    keys.insert(keys.end(), {{"space", start + second}, {"f", start + second + 0.4}});
  std::ranges::stable_sort(keys, {}, &KeyPress::time);
  return keys;
}

TEST_CASE("Lab failure: Escape in any phase pauses; continuing or stopping keeps every answer") {
  Schedule schedule =
      training_schedule({.prompt_delay = 0.2, .feedback_delay = 0.3, .feedback = 0.5, .fixation = 0.5}, 4);
  schedule.phases.push_back({.role = Role::categorization, .task = schedule.phases[0].task});
  trial_at(schedule, 3).phase = trial_at(schedule, 4).phase = 1;
  schedule.steps.insert(schedule.steps.begin() + 3, TextStep{.kind = TextStep::Kind::rest, .minimum = 1});
  Lab whole(steady_keys({}, 1));
  REQUIRE(whole.run(schedule));

  for (int tenth = 0; tenth * 0.1 + 0.05 < whole.time; ++tenth) {
    const Seconds when = tenth * 0.1 + 0.05;
    CAPTURE(when);
    const auto answered =
        std::ranges::count_if(whole.state.trials, [&](const auto& trial) { return trial.answer->time < when; });
    Lab stopped(steady_keys({{"escape", when}, {"escape", when + 1}, {"q", when + 2}, {"quit", when + 9}}, 1));
    CHECK_FALSE(stopped.run(schedule));
    CHECK(stopped.flips.back() == fmt::format("{:g} pause", when));
    CHECK(stopped.time == when + 9);
    CHECK(std::ssize(stopped.state.trials) == answered);

    Lab continued(steady_keys({{"escape", when}, {"return", when + 9}}, 1));
    CHECK(continued.run(schedule));
    CHECK(continued.column(schedule, "key") == Lines(4, "f"));
  }
}

TEST_CASE("Lab failure: focus loss pauses, marks the trial and is logged") {
  const Schedule schedule = training_schedule(self_paced);
  SUBCASE("before the answer, the trial starts again") {
    Lab lab({{"space", 1}, {"focus", 2.5}, {"j", 3}, {"return", 10}, {"f", 12}, {"j", 15}});
    CHECK(lab.run(schedule));
    CHECK(std::ranges::count(lab.records, Record(PauseRecord{1, 2.5, PauseRecord::Reason::focus})) == 1);
    CHECK(lab.column(schedule, "key") == Lines{"f", "j"});
    CHECK(lab.column(schedule, "interrupted") == Lines{"1", "0"});
    CHECK(lab.column(schedule, "showings") == Lines{"2", "1"});
    CHECK(lab.column(schedule, "gap_before") == Lines{"focus", ""});
    CHECK(lab.column(schedule, "paused_for") == Lines{"7.500000", ""});
  }
  SUBCASE("after it, the answer stands") {
    Lab lab({{"space", 1}, {"f", 3}, {"focus", 3.5}, {"return", 10}, {"j", 12}});
    CHECK(lab.run(schedule));
    CHECK(lab.column(schedule, "interrupted") == Lines{"1", "0"});
    CHECK(lab.column(schedule, "showings") == Lines{"1", "1"});
    CHECK(lab.column(schedule, "gap_before") == Lines{"", "focus"});
  }
}

TEST_CASE(
    "Lab failure: a disk that fills mid-session pauses for the experimenter, and loses nothing once there is room") {
  for (const Timing& timing : {self_paced, Timing{.feedback = 1}}) {
    const Schedule schedule = training_schedule(timing, 3);
    for (std::size_t room = 0; room < 10; ++room) {
      CAPTURE(room);
      Lab lab(steady_keys({{"return", 20}, {"room", 25}, {"return", 30}}, 1));
      lab.disk_room = room;
      CHECK(lab.run(schedule));
      CHECK(std::ranges::count(lab.flips, "20 full") == 1);
      CHECK(lab.replay(schedule, lab.synced).trials.size() == 3);
    }
  }
  Lab given_up({{"space", 1}, {"f", 3}});
  given_up.disk_room = 2;
  CHECK_THROWS_WITH(given_up.run(training_schedule(self_paced)), doctest::Contains("No space left"));
}

TEST_CASE("after a kill at any record, a resumed session keeps each answer and shows the gap") {
  for (const Timing& timing : {self_paced, Timing{.feedback = 1}}) {
    const Schedule schedule = training_schedule(timing, 3);
    Lab first({{"space", 1}, {"j", 3}, {"j", 6}, {"j", 9}});
    REQUIRE(first.run(schedule));
    for (std::size_t kept = 0; kept <= first.records.size(); ++kept) {
      CAPTURE(kept);
      Lab second(steady_keys({}, 1));
      second.state = first.replay(schedule, kept);
      Lines keys(3, "f");
      std::size_t started = 0;
      std::size_t answered = 0;
      for (const Record& record : std::span(first.records).first(kept)) {
        if (std::holds_alternative<TrialStart>(record)) ++started;
        if (std::holds_alternative<OutcomeRecord>(record)) keys.at(answered++) = "j";
      }
      CHECK(second.run(schedule, {.resumed = "2027-01-14T09:30:12Z"}));
      CHECK(second.column(schedule, "key") == keys);
      if (answered == 3) continue;
      CHECK(second.column(schedule, "gap_before")[answered] == "resume");
      CHECK(second.column(schedule, "resumed")[answered] == "2027-01-14T09:30:12Z");
      CHECK(second.column(schedule, "run")[answered] == "2");
      CHECK(second.column(schedule, "showings")[answered] == (started > answered ? "2" : "1"));
    }
  }
}

TEST_CASE("an answer goes to the journal at the key, so a kill during feedback keeps it") {
  const Schedule schedule = training_schedule(self_paced, 1);
  Lab lab({{"space", 1}, {"j", 3}});
  lab.run(schedule);
  const SessionState saved = lab.replay(schedule, std::ranges::upper_bound(lab.saved_at, 3) - lab.saved_at.begin());
  CHECK(saved.trials.at(0).response == "High");
  CHECK(saved.trials.at(0).interrupted);
}

}  // namespace
}  // namespace kindred::testing
