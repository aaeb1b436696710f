#include <doctest/doctest.h>

#include <map>

#include "models/core/errors.hpp"
#include "runtime/analysis/study/analyze.hpp"
#include "runtime/common/text.hpp"
#include "runtime/data/item_facts.hpp"
#include "runtime/planning/designs.hpp"
#include "runtime/session/item_chooser.hpp"
#include "runtime/storage/journal/journal_format.hpp"
#include "tests/runtime/design/mistakes.hpp"
#include "tests/runtime/session/lab.hpp"
#include "tests/runtime/session/simulated/simulated_study.hpp"

namespace kindred::testing {
namespace {

struct AdaptiveSession {
  AdaptiveSession(const Study& study, const char* model, std::uint64_t seed, bool looks_ahead = true)
      : schedule(draw_schedule(study, study.cells[0], seed)), journal(journal_line(header_for(study, schedule))) {
    StrategyTables tables(parse_settings(study.analysis));
    SimulatedParticipant person(model, schedule, state, models::StreamKey(seed));
    JournalText text(schedule);
    ItemChooser chooser(schedule, state, tables);
    REQUIRE(run_session(schedule, state, {person, person, person, text},
                        {.chooser = &chooser, .looks_ahead = looks_ahead}));
    journal += text.lines();
    for (Trial& trial : trials_of(schedule, state)) {
      if (trial.role == Role::categorization) test.push_back(std::move(trial));
    }
  }

  Schedule schedule;
  SessionState state;
  std::string journal;
  std::vector<Trial> test;
};

TEST_CASE("an adaptive test mixes in its fixed items, keeps to its pool, and stops only when it may") {
  const Study study = study_from(adaptive_study);
  std::set<bool> stopped;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    const AdaptiveSession session(study, seed % 2 == 0 ? "exemplar" : "rule", seed);
    const auto chosen = std::ranges::count_if(session.test, is_adaptive, &Trial::details);
    CHECK(std::ssize(session.test) == chosen + 2);
    CHECK((chosen >= 12 && chosen <= 30));
    stopped.insert(chosen < 30);
    CHECK(std::ranges::adjacent_find(session.test, {}, &Trial::features) == session.test.end());
    std::map<models::Stimulus, int> times;
    for (std::size_t number = 0; const Trial& trial : session.test) {
      CHECK(++times[trial.features] <= 3);
      if (!is_adaptive(trial.details) || ++number <= 12) continue;
      for (const auto& [name, value] : trial.details.unpacked())
        CHECK((!name.starts_with(probability_prefix) || parse_number(value) <= 0.9));
    }
    CHECK(times.size() <= 16);
  }
  CHECK(stopped.size() == 2);
}

TEST_CASE("choosing ahead for every answer changes nothing, and a journal gives the chosen items back") {
  const Study study = study_from(adaptive_study);
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const AdaptiveSession session(study, "guess", seed);
    CHECK(session.journal == AdaptiveSession(study, "guess", seed, false).journal);
    const JournalContents read = parse_journal(session.journal, "journal");
    CHECK(read.damage.empty());
    CHECK(read.finished());
    CHECK(read.header.schedule.steps == session.schedule.steps);
  }
}

TEST_CASE("an adaptive test that is cut off after any line goes on with the item that it would have shown") {
  const Study study = study_from(adaptive_study);
  const AdaptiveSession whole(study, "guess", 5);
  StrategyTables tables(parse_settings(study.analysis));
  std::size_t choices = 0;
  for (std::size_t end = 0; (end = whole.journal.find('\n', end) + 1) < whole.journal.size();) {
    JournalContents cut = parse_journal(std::string_view(whole.journal).substr(0, end), "journal");
    const auto* const next = step_as<TrialStep>(cut.header.schedule, cut.state.next_step);
    if (next == nullptr) continue;
    if (next->awaits_choice && !ItemChooser(cut.header.schedule, cut.state, tables).choose()) continue;
    CHECK(*next == std::get<TrialStep>(whole.schedule.steps[cut.state.next_step]));
    choices += is_adaptive(next->details) ? 1 : 0;
  }
  CHECK(choices >= 24);
}

TEST_CASE("a damaged choice costs its own trial alone, and says so") {
  const AdaptiveSession session(study_from(adaptive_study), "guess", 5);
  std::string journal = session.journal;
  journal[journal.find("probabilities")] = 'q';
  const JournalContents read = parse_journal(journal, "journal");
  CHECK(!read.damage.empty());
  CHECK(read.state.trials.size() == session.state.trials.size() - 1);
}

TEST_CASE("the next item is painted before it is due, whatever the answer and without a cross") {
  const Study study = study_from(edited(adaptive_study, R"("blocks": 2,)", R"("timing": {"fixation": 0},)"));
  Schedule schedule = draw_schedule(study, study.cells[0], 1);
  std::deque<KeyPress> keys;
  for (int second = 1; second < 400; ++second)
    keys.push_back({std::array{"f", "j", "space"}.at(second % 7 % 3), 1.0 * second});
  Lab lab(keys);
  StrategyTables tables(parse_settings(study.analysis));
  ItemChooser chooser(schedule, lab.state, tables);
  CHECK(lab.run(schedule, {.chooser = &chooser}));  // the lab checks that nothing is shown unprepared
}

TEST_CASE("an adaptive test gets a verdict, but no shuffles and no held-out trials") {
  const Study study = study_from(adaptive_study);
  const AdaptiveSession session(study, "exemplar", 2);
  Participant person = participant_given(session.schedule);
  person.trials = trials_of(session.schedule, session.state);
  const PhaseResult test = analyze({{person}, study.analysis}, {}, {}).participants.at(0).phases.at(0);
  CHECK(test.verdict);
  CHECK(test.strategy.empty());
  CHECK(!test.models.at(0).cross_validation);
  CHECK(test.notices.empty());
}

TEST_CASE("an adaptive test also chooses among gratings, and among listed items") {
  constexpr std::string_view phases =
      R"("categories": [{"name": "A", "key": "F"}, {"name": "B", "key": "J"}], "analysis": {"simulations": 5},
         "phases": [{"role": "training"}, {"role": "categorization", "adaptive": {"trials": 14}}]})";
  for (const std::string_view stimuli :
       {R"("stimuli": {"gratings": {"frequency": {"values": [0, 100], "cycles": [4, 24]},
                                    "orientation": {"values": [0, 100], "degrees": [90, 40]}}},
           "structure": {"training": {"A": [[30, 40], [40, 70]], "B": [[60, 30], [70, 60]]}},)",
        R"("stimuli": {"table": {"file": "table.csv", "features": ["x"]}},)"}) {
    const Study study = study_from(fmt::format(R"({{"name": "other", {} {})", stimuli, phases),
                                   "name,category,x\nelm,A,1\nash,A,2\nyew,A,6\noak,B,5\nfir,B,8\nbox,B,9\n");
    const AdaptiveSession session(study, "exemplar", 1);
    std::set<models::Stimulus> items;
    for (const Trial& trial : session.test) items.insert(trial.features);
    CHECK(session.test.size() == 14);
    CHECK(items.size() >= 4);
    CHECK(parse_journal(session.journal, "journal").header.schedule.steps == session.schedule.steps);
  }
}

TEST_CASE("an adaptive test that could not be run is refused with the config") {
  for (const auto& [from, to] : {std::pair(R"("max-repeats": 3)", R"("max-repeats": 1)"),
                                 {R"("min-trials": 12)", R"("min-trials": 31)"},
                                 {R"("stop-at": 0.9,)", ""},
                                 {R"("blocks": 2,)", R"("max-run": 2,)"},
                                 {R"({"role": "training"})", R"({"role": "training", "adaptive": {"trials": 5}})"}})
    CHECK_THROWS_AS(study_from(edited(adaptive_study, from, to)), InputError);
}

}  // namespace
}  // namespace kindred::testing
