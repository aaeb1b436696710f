#pragma once

#include "runtime/storage/import/maps/map_choices.hpp"

// What labs and their programs (PsychoPy, jsPsych, Gorilla, E-Prime) usually call things.
namespace kindred {

// The columns that have a usual name for this, and hold something; the likeliest first.
std::vector<const SurveyedColumn*> columns_named_for(Meaning meaning, const TableSurvey& survey);

// The phase that a value or a column's name speaks of; empty if none, or if it is practice.
std::string phase_called(const std::string& text);
bool means_no_answer(const std::string& value);

}  // namespace kindred
