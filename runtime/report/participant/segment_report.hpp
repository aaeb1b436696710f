#pragma once

#include <string>
#include <vector>

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

// The fits to successive segments of training. Each function gives nothing where there are none.
namespace kindred::report {

void add_segments(Document& document, const ParticipantResult& result, const AnalysisSettings& settings);
// These two leave out excluded people.
void add_study_segments(Document& document, const StudyResult& study);
// A line each for the first segment and the last.
std::vector<std::string> segment_summary(const StudyResult& study);

}  // namespace kindred::report
