#pragma once

#include <string>

#include "runtime/analysis/results.hpp"

// The text of the files that `kindred analyze` writes; docs/tables.md describes their columns.
namespace kindred {

std::string fits_csv(const StudyResult& study);
std::string strategies_csv(const StudyResult& study);
std::string intervals_csv(const StudyResult& study);
std::string shares_csv(const StudyResult& study);
std::string predictions_csv(const StudyResult& study);
std::string analysis_json(const StudyResult& study);

}  // namespace kindred
