#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// Missed trials, response bias, fast guesses, late frames, interruptions and exclusion, as far as the data record them.
void add_data_quality(Document& document, const ParticipantResult& result);

}  // namespace kindred::report
