#pragma once

#include "runtime/analysis/results.hpp"

// The tables of probability judgments; docs/variability.md describes their columns. Each is empty for a study that has
// no judgments.
namespace kindred {

std::string judgment_fits_csv(const StudyResult& study);
std::string judgment_items_csv(const StudyResult& study);
std::string noise_sources_csv(const StudyResult& study);

}  // namespace kindred
