#pragma once

#include "runtime/analysis/study/study_statistics.hpp"
#include "runtime/report/document/document.hpp"
#include "runtime/report/participant/label_counts.hpp"

// What was found in one task of a study. Excluded people are not counted.
namespace kindred::report {

// It points into the study.
struct TaskTests {
  explicit TaskTests(const StudyResult& task);

  const StudyResult& study;
  std::vector<StudyTest> taken;
  std::vector<TestCounts> counts;  // of those, and then of any that only excluded people took
};

std::vector<Callout> study_findings(const TaskTests& task);
// The same for a terminal. Each finding starts a new line, after `prefix`.
std::string lines_of_summary(const StudyResult& study, const std::string& prefix);

}  // namespace kindred::report
