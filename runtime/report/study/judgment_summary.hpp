#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

// A study's probability judgments. Excluded people are left out.
namespace kindred::report {

// One for each test, with one line.
std::vector<Callout> judgment_summaries(const StudyResult& study);
void add_study_judgments(Document& document, const StudyResult& study);

}  // namespace kindred::report
