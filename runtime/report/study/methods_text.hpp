#pragma once

#include "runtime/analysis/study/study_statistics.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// A draft for a paper, from the trials that were shown and the settings that were used, with its references.
void add_methods(Document& document, const StudyResult& study, std::span<const StudyTest> tests);

}  // namespace kindred::report
