#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// Of one person, or of a study's included people. Nothing where no times were recorded.
void add_response_times(Document& document, std::span<const ParticipantResult> results);

}  // namespace kindred::report
