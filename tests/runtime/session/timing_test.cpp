#include "models/core/random.hpp"
#include "tests/runtime/session/lab.hpp"

namespace kindred::testing {
namespace {

using doctest::Approx;

constexpr Timing paced{.prompt_delay = 0.1, .stimulus = 0.5, .response_window = 0.4, .feedback = 0.3, .fixation = 0.2};

TEST_CASE("an hour of jittered trials does not drift at 60 Hz or 144 Hz, even if the rate is a little off") {
  for (const auto& [rate, claimed] : {std::pair{60.0, 60.0}, {144.0, 144.0}, {59.94, 60.0}}) {
    // No duration is a whole number of frames.
    const Timing timing{
        .prompt_delay = 0.11, .stimulus = 0.71, .response_window = 1.23, .feedback_delay = 0.13, .feedback = 0.41};
    Schedule schedule = training_schedule(timing, 1500);
    models::RandomStream random{models::StreamKey(1)};
    for (std::size_t step = 1; step <= 1500; ++step) {
      trial_at(schedule, step).timing.emplace(timing).fixation = random.uniform(0.4, 0.9);
    }
    Lab lab({{"space", 1}});
    lab.frame = 1 / rate;
    lab.claimed_frame = 1 / claimed;
    lab.painting = 0.03;
    lab.sync_time = 0.05;
    REQUIRE(lab.run(schedule));

    Seconds planned = lab.state.trials.front().onset;
    Seconds worst = 0;
    Seconds last = 0;
    for (const TrialRecord& trial : lab.state.trials) {
      last = trial.onset - planned;
      worst = std::max(worst, std::abs(last));
      planned += 1.23 + 0.13 + 0.41 + trial_at(schedule, trial.step).timing->fixation;
      CHECK((*trial.stimulus_offset - trial.onset) * rate == Approx(std::round(0.71 * claimed)));
      CHECK((*trial.fixation_onset - *trial.feedback_onset) * rate == Approx(std::round(0.41 * claimed)));
      CHECK(trial.late_frames == 0);
    }
    MESSAGE(fmt::format("{} Hz, {:.0f} s: worst onset error {:.2f} ms, last {:.2f} ms", rate, planned, 1e3 * worst,
                        1e3 * last));
    CHECK(planned > 3600);
    CHECK(worst < 1.05 / rate);
  }
}

TEST_CASE("Lab failure: with no vsync, or a 40 ms stall, durations stay right and the trial records the late frames") {
  for (const Seconds frame : {0.0, 1.0 / 60}) {
    CAPTURE(frame);
    Lab lab({{"space", 1}});
    lab.frame = frame;
    lab.flip_delay = frame > 0 ? 0 : 0.007;
    lab.stall = {{4.15, 0.04}};
    lab.run(training_schedule(paced, 8));
    const std::vector<TrialRecord>& trials = lab.state.trials;
    for (std::size_t i = 0; i + 1 < trials.size(); ++i) {
      CAPTURE(i);
      CHECK(trials[i].late_frames == (i == 3 ? 2 : 0));
      CHECK((trials[i].onset - trials[i].intended_onset > 0.03) == (i == 3));
      CHECK(*trials[i].prompt_onset - trials[i].onset == Approx(0.1));
      CHECK(*trials[i].stimulus_offset - trials[i].onset == Approx(*trials[i].intended_duration));
      CHECK(*trials[i].fixation_onset - *trials[i].feedback_onset == Approx(0.3));
      CHECK(trials[i + 1].intended_onset - *trials[i].fixation_onset == Approx(0.2));
    }
  }
}

TEST_CASE("an answer at any moment leaves a fixed stimulus its exact frames") {
  for (int ms = 0; ms < 520; ms += 3) {
    CAPTURE(ms);
    Lab lab({{"space", 1}, {"f", 1.22 + ms * 0.001}});
    lab.frame = 1.0 / 60;
    lab.run(training_schedule({.stimulus = 0.5, .response_window = 0.5, .feedback = 0.3, .fixation = 0.2}, 1));
    const TrialRecord& trial = lab.state.trials.at(0);
    CHECK(*trial.stimulus_offset - trial.onset == Approx(0.5));
    CHECK(trial.late_frames == 0);
  }
}

TEST_CASE("with no gap between trials, painting and syncing happen during feedback and nothing blanks the screen") {
  Lab lab({{"space", 1}, {"f", 2}, {"j", 4}});
  lab.painting = 0.25;
  lab.sync_time = 0.5;
  const Schedule schedule = training_schedule({.feedback = 1});
  CHECK(lab.run(schedule));
  CHECK(lab.flips ==
        Lines{"0.25 page", "1.5 picture prompt", "2 picture Yes", "3 picture prompt", "4 picture Yes", "5 page"});
  CHECK(lab.column(schedule, "stimulus_duration") == Lines{"1.500000", "2.000000"});
  CHECK(lab.column(schedule, "interrupted") == Lines{"0", "0"});
}

TEST_CASE("a slow disk lengthens only the cross, and the next trial says so") {
  Lab lab({{"space", 1}});
  lab.sync_time = 0.45;
  lab.run(training_schedule(paced));
  const TrialRecord& second = lab.state.trials.at(1);
  CHECK(second.onset - second.intended_onset == Approx(0.25));
  CHECK(second.late_frames == 15);
  CHECK(*second.stimulus_offset - second.onset == Approx(0.5));
}

TEST_CASE("event codes and the patch come with the flip or the key") {
  Schedule schedule = training_schedule(brief, 1);
  schedule.equipment = {.photodiode = true, .event_codes = EventCodes{10, 20, 30}};
  Lab lab({{"space", 1}, {"j", 2.5}, {"f", 3.5}});
  lab.run(schedule);
  CHECK(lab.codes == Lines{"2 10", "3.5 20", "4 30"});
  CHECK(lab.flips == Lines{"0 page black", "1 cross black", "2 picture white", "3 picture prompt white",
                           "3.5 picture white", "4 Yes black", "5 cross black", "6 page black"});
}

TEST_CASE("a scanner's block waits for the pulse and keeps to its clock") {
  Schedule schedule = training_schedule({.response_window = 2, .feedback = 1, .fixation = 1}, 3);
  schedule.pulse_key = "5";
  schedule.steps[0] = TextStep{.kind = TextStep::Kind::pulse};
  for (const int step : {1, 2, 3}) trial_at(schedule, step).onset = 4 * step - 3;

  SUBCASE("through quick answers and stalls") {
    Lab lab({{"space", 1}, {"5", 10}, {"f", 11.5}, {"5", 12}});
    lab.stall = {{15, 0.25}};
    CHECK(lab.run(schedule));
    CHECK(lab.column(schedule, "onset_from_pulse") == Lines{"1.000000", "5.250000", "9.000000"});
    CHECK(lab.state.trials[0].feedback_onset == 13);
    CHECK(std::ranges::count(lab.records, Record(PulseRecord{1, 12})) == 1);
  }
  SUBCASE("and after a pause, waits for a pulse again") {
    Lab lab({{"5", 10}, {"escape", 16}, {"return", 20}, {"5", 30}});
    CHECK(lab.run(schedule));
    CHECK(lab.column(schedule, "onset") == Lines{"11.000000", "31.000000", "35.000000"});
  }
}

}  // namespace
}  // namespace kindred::testing
