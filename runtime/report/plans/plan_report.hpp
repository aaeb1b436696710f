#pragma once

#include <string>

#include "runtime/planning/plan.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

Document plan_report(const Plan& plan);
// The verdict and each method's rates, for a terminal.
std::string plan_summary(const Plan& plan);

}  // namespace kindred::report
