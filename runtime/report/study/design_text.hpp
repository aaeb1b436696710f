#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

// What a paper's Methods say of the experiment, from what its included participants were shown.
namespace kindred::report {

std::string design_sentences(const StudyResult& study, bool tested);
// One for each procedure that someone had, under their conditions unless all had the same.
std::vector<Paragraph> procedure_paragraphs(const StudyResult& study);

}  // namespace kindred::report
