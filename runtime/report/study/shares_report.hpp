#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// One sentence, on the pair of conditions that is likeliest to differ. Needs a pair.
std::string differences_in_brief(const TestShares& test);
void add_estimated_shares(Document& document, const TestShares& test);

}  // namespace kindred::report
