#pragma once

#include "runtime/design/schedule/study.hpp"
#include "runtime/display/checks/stimulus_sheet.hpp"

namespace kindred {

// The prototypes, training items and transfer items of one possible participant in a cell.
std::vector<SheetGroup> sheet_groups(const Study& study, const kindred::Cell& cell);

}  // namespace kindred
