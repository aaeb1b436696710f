#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/analysis/typicality/typicality.hpp"
#include "runtime/report/document/document.hpp"

// How notices are listed, on a page and on standard error. What several segments, people or categories share is said
// once.
namespace kindred::report {

std::optional<Callout> notices_box(std::vector<std::string> lines);  // nothing for none
std::optional<Callout> notices_box(const ParticipantResult& result);

// A line for each.
std::string study_notices(const StudyResult& study);
std::string typicality_notices(const TypicalityResult& result);

}  // namespace kindred::report
