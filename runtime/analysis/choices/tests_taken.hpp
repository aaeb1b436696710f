#pragma once

#include "models/core/design.hpp"
#include "models/core/random.hpp"
#include "runtime/data/trials.hpp"

namespace kindred {

// One of a participant's tests, in the form that models take. Nothing in it depends on the order of its rows.
struct TestTaken {
  Role role = Role::categorization;
  std::string segment;
  std::vector<std::string> responses;
  models::Design design;  // its probes are the items that were answered
  models::Counts counts;
  std::vector<models::Probe> shown;     // missed items too
  std::vector<models::Counts> members;  // of a group's mean, each person's own
  double answered = 0;
  double missed = 0;
  // In a test of probability judgments, each probe's, sorted. `counts` then holds their sum and its complement.
  std::vector<std::vector<double>> judgments;
  std::string obstacle;  // why the training cannot support a fit, in a sentence; empty if it can
  double untaught = 0;   // trials that stood before the training, and are left out
  // Where training came between the test's parts, each is a stage with a memory of its own. These are the rows at
  // which the stages after the first begin.
  std::vector<std::size_t> stage_starts;
  // Of a segment of training, or of the whole sequence: each trial is shown on its own, and these are their rows.
  std::vector<std::size_t> rows;
  bool adaptive = false;  // some items were chosen from earlier answers, so the answers cannot change places

  [[nodiscard]] std::string title() const { return test_title(role, segment); }
};

// Where the random streams of one person in one task branch from.
models::StreamKey streams_of(const Participant& participant, const AnalysisSettings& settings);

// A test with its responses and prototypes, and no trials yet. "A" or "not-A" is decided as "old" or "new" is: by an
// item's similarity to A, against a criterion.
TestTaken blank_test(const Participant& participant, Role role);

// Of a response or a category; throws InputError for any other name.
std::size_t place_of(const std::string& name, const std::vector<std::string>& names);

// Gives the participant the prototypes of the settings, else leaves their own, else derives them from training.
// Returns a notice if a derived prototype has a tie.
std::optional<std::string> settle_prototypes(Participant& participant, const AnalysisSettings& settings);

// The tests that ask for choices. Recognition first, then categorization; within each, segments in their natural order.
std::vector<TestTaken> tests_taken(const Participant& participant, const AnalysisSettings& settings = {});
// Those that ask for probability judgments.
std::vector<TestTaken> judged_tests(const Participant& participant, const AnalysisSettings& settings);
// Whether any trial rates an item's typicality or a pair's similarity; those are not among the tests above.
bool rated_items(const Participant& participant);

// Why the participant is left out of study summaries; empty if they are not.
std::string exclusion_reason(const Participant& participant, std::span<const TestTaken> tests,
                             const AnalysisSettings& settings);

}  // namespace kindred
