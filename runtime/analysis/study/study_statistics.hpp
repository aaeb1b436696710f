#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/analysis/statistics.hpp"

// Who is labelled a prototype user, across training sets and across tests. Excluded people count in none of this.
namespace kindred {

struct TestTaker {
  const Participant* participant;
  const PhaseResult* test;
};

// One test, with everyone included who took it. It points into the study.
struct StudyTest {
  Role role = Role::categorization;
  std::string segment;
  std::vector<TestTaker> takers;
  std::string task;

  [[nodiscard]] std::string title() const { return test_title(role, segment); }
  // As fitted to one of the takers; none if nobody's items had features.
  [[nodiscard]] const std::vector<ModelResult>& models() const;
};
// Task by task, with categorization first in each.
std::vector<StudyTest> study_tests(const StudyResult& study);
// Those of one task, in the order in which they were taken.
std::vector<StudyTest> tests_as_taken(const StudyResult& study);

enum class Labelling { verdict, permutation, aic, bic };
inline constexpr std::array<std::string_view, 4> labelling_names{"verdict", "permutation", "AIC", "BIC"};
constexpr std::string_view name_of(Labelling by) { return labelling_names.at(static_cast<std::size_t>(by)); }
// Empty where the test has no such label.
std::string_view label_by(Labelling by, const PhaseResult& test);

inline constexpr std::string_view coherence_term = "coherence";  // in steps of 10 percentage points
inline constexpr std::string_view set_size_term = "set size";    // in items per category

struct UseRegression {
  Labelling by = Labelling::permutation;
  std::size_t people = 0;
  std::size_t users = 0;
  std::vector<std::string_view> terms;  // the predictors that vary among these people
  LogisticFit fit;
};

// Empty without a prototype model, or a predictor that varies.
std::vector<UseRegression> regress_prototype_use(const StudyTest& test);

struct PhaseComparison {
  const StudyTest* first;
  const StudyTest* second;
  Labelling by = Labelling::permutation;
  std::size_t people = 0;  // with a label in both tests
  std::size_t both = 0;    // prototype users in both
  std::size_t first_only = 0;
  std::size_t second_only = 0;
  std::optional<McNemar> result;
};
// Every pair of tests that has people in common.
std::vector<PhaseComparison> compare_phases(std::span<const StudyTest> tests);

}  // namespace kindred
