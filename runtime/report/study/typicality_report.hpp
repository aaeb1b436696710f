#pragma once

#include <string>

#include "runtime/analysis/typicality/typicality.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

Document typicality_report(const TypicalityResult& result);
// The same as a section of a report that has already said where its data came from.
void add_typicality(Document& document, const TypicalityResult& result);
// For the terminal: the correlations with the mean ratings.
std::string typicality_summary(const TypicalityResult& result);

}  // namespace kindred::report
