#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// The answers of each segment and test in the plane of two features, with the best bound and the ideal one. Nothing
// where no bound was fitted.
void add_bounds(Document& document, const ParticipantResult& result, const AnalysisSettings& settings);

}  // namespace kindred::report
