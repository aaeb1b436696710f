#pragma once

#include "runtime/analysis/results.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

std::string share_with_interval(const StrategyShare& share);  // "40% (22% to 59%)"
// One sentence, on the pair of conditions that is likeliest to differ. Needs a pair.
std::string differences_in_brief(const TestShares& test);
void add_estimated_shares(Document& document, const TestShares& test);

}  // namespace kindred::report
