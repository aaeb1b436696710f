#pragma once

#include "runtime/analysis/study/study_statistics.hpp"
#include "runtime/report/document/document.hpp"

// The study's means, by condition. Each function adds nothing where the data have none.
namespace kindred::report {

void add_learning_curves(Document& document, const StudyResult& study);
// Accuracy, or hits and false alarms, by typicality.
void add_test_behaviour(Document& document, const StudyTest& test, bool leads);
void add_test_confidence(Document& document, const StudyTest& test);
// The scatter of the two fits, and the mean parameters.
void add_study_fits(Document& document, const StudyTest& test, const AnalysisSettings& settings);

}  // namespace kindred::report
