#pragma once

#include <span>
#include <string>

#include "runtime/analysis/results.hpp"
#include "runtime/common/json.hpp"
#include "runtime/data/result_table.hpp"

// The text of the files that `kindred analyze` writes; docs/tables.md describes their columns.
namespace kindred {

std::string fits_csv(const StudyResult& study);
std::string strategies_csv(const StudyResult& study);
std::string performance_csv(const StudyResult& study);
void write_intervals_csv(const StudyResult& study, const TakeLines& take);
std::string shares_csv(const StudyResult& study);
std::string share_differences_csv(const StudyResult& study);  // empty without two conditions
std::string statistics_csv(const StudyResult& study);
void write_predictions_csv(const StudyResult& study, const TakeLines& take);
std::string analysis_json(const StudyResult& study);
Json inputs_json(std::span<const InputFile> inputs);

}  // namespace kindred
