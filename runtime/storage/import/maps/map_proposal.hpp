#pragma once

#include <set>

#include "runtime/storage/import/maps/map_choices.hpp"

// Guesses at what columns mean, from their names and values. A user must confirm them.
namespace kindred {

MapChoices propose_map(const TableSurvey& survey);
// Takes the features from this table instead.
void propose_item_table(MapChoices& choices, const TableSurvey& trials, const TableSurvey& items,
                        const std::filesystem::path& file);

// For a meaning that a user has given to a column: the pattern and the translations that it seems to need.
Pick propose_pick(Meaning meaning, const SurveyedColumn& column, const MapChoices& choices, const TableSurvey& survey);

// Whether the response times seem to be.
bool are_milliseconds(const MapChoices& choices, const TableSurvey& survey);

// The column's different values, after the pick's pattern, in the rows that the choices keep.
std::set<std::string> values_of(const Pick& pick, const MapChoices& choices, const TableSurvey& survey);

}  // namespace kindred
