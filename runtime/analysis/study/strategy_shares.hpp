#pragma once

#include "models/core/workers.hpp"
#include "runtime/analysis/results.hpp"

namespace kindred {

// Of the included people who have a verdict, test by test. Categorization comes first.
std::vector<TestShares> strategy_shares(const StudyResult& study, models::Workers& workers);

}  // namespace kindred
