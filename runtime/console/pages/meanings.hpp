#pragma once

#include "runtime/storage/import/maps/map_choices.hpp"

namespace kindred::console {

// Each column of the trials and of any item table, with its first cells, and lists to say what it and its values mean.
// `range` holds a range of numbers while it is being typed.
void meanings_form(MapChoices& choices, const TableSurvey& trials, const TableSurvey* items, std::string& range);

}  // namespace kindred::console
