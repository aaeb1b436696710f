#pragma once

#include "runtime/planning/variability.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

Document variability_report(const Variability& variability);
// Lines for standard output.
std::string variability_summary(const Variability& variability);

}  // namespace kindred::report
