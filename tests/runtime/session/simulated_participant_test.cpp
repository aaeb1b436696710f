#include "runtime/session/simulated_participant.hpp"

#include <doctest/doctest.h>

#include "runtime/session/session.hpp"
#include "runtime/storage/journal_writer.hpp"
#include "tests/support/schedules.hpp"

namespace kindred {
namespace {

SessionState simulate(const Schedule& schedule, const char* model, std::uint64_t seed) {
  SessionState state;
  SimulatedParticipant participant(model, schedule, state, models::StreamKey(seed));
  JournalText journal(schedule);
  CHECK(run_session(schedule, state, {participant, participant, participant, journal}));
  return state;
}

TEST_CASE("models learn and a guesser does not, with or without prototypes in the design; none misses a window") {
  Schedule schedule = testing::training_schedule({.prompt_delay = 0.5, .stimulus = 0.55, .response_window = 0.7}, 400);
  SUBCASE("given") {}
  SUBCASE("derived") { schedule.prototypes.clear(); }
  const auto accuracy = [&](const char* model) {
    double correct = 0;
    for (const TrialRecord& trial : simulate(schedule, model, 1).trials) {
      REQUIRE(trial.answer);
      correct += trial.response == std::get<TrialStep>(schedule.steps[trial.step]).category ? 1 : 0;
    }
    return correct / 400;
  };
  CHECK(accuracy("prototype") > 0.85);
  CHECK(accuracy("exemplar") > 0.85);
  CHECK(accuracy("guess") < 0.6);
}

TEST_CASE("the seed decides a simulated session") {
  const Schedule schedule = testing::training_schedule({.feedback = 1}, 20);
  CHECK(simulate(schedule, "guess", 1) == simulate(schedule, "guess", 1));
  CHECK(simulate(schedule, "guess", 1) != simulate(schedule, "guess", 2));
}

}  // namespace
}  // namespace kindred
