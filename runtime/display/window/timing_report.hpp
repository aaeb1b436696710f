#pragma once

#include <string>

#include "runtime/display/window/timing_check.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred {

// The findings and the verdict, in plain words.
std::string timing_verdict(const TimingCheck& check);

// The same for a lab's records. `occasion` says when and where.
report::Document timing_report(const TimingCheck& check, const std::string& occasion);

}  // namespace kindred
