#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// Adds nothing for someone who was never asked how sure they were.
void add_confidence(Document& document, const ParticipantResult& result);

}  // namespace kindred::report
