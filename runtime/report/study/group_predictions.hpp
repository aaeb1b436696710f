#pragma once

#include "runtime/analysis/study/study_statistics.hpp"
#include "runtime/report/document/document.hpp"

// The group's answers beside the mean of what each person's own fit predicts.
namespace kindred::report {

void add_group_predictions(Document& document, const StudyTest& test, bool leads);
void add_segment_predictions(Document& document, const StudyResult& study);

}  // namespace kindred::report
