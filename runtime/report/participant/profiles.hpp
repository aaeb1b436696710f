#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// A test's observed and predicted answers, item by item, and the 5-4 structure's A2 advantage.
void add_profiles(Document& document, const PhaseResult& test, const Participant& participant);

}  // namespace kindred::report
