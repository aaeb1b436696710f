#pragma once

#include "runtime/storage/import/maps/map_choices.hpp"

// Guesses at what columns mean, from their names and values. A user must confirm them.
namespace kindred {

MapChoices propose_map(const TableSurvey& survey);
// Takes the features from this table instead.
void propose_item_table(MapChoices& choices, const TableSurvey& trials, const TableSurvey& items,
                        const std::filesystem::path& file);

}  // namespace kindred
