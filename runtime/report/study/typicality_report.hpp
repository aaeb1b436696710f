#pragma once

#include <string>

#include "runtime/analysis/typicality/typicality.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

Document typicality_report(const TypicalityResult& result);
// For the terminal: the correlations with the mean ratings.
std::string typicality_summary(const TypicalityResult& result);
// For standard error: a line for each notice. One that several categories share is given once.
std::string typicality_notices(const TypicalityResult& result);

}  // namespace kindred::report
