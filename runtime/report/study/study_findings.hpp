#pragma once

#include "runtime/report/document/document.hpp"
#include "runtime/report/participant/label_counts.hpp"

// What was found in one task of a study. Excluded people are not counted.
namespace kindred::report {

std::vector<TestCounts> count_labels(const StudyResult& study);
std::vector<Callout> study_findings(const StudyResult& study);
// The same for a terminal. Each finding starts a new line, after `prefix`.
std::string lines_of_summary(const StudyResult& study, const std::string& prefix);

}  // namespace kindred::report
