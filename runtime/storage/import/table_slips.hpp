#pragma once

#include <set>

#include "runtime/data/trials.hpp"

// Mistakes that leave every row of a table valid, and would pass for a design.
namespace kindred {

struct TableSlip {
  std::size_t trial;  // the first that shows it
  std::string message;
};

// A category or a segment that is a mistyped form of another. `chosen` has every response that anyone gave.
std::optional<TableSlip> mistyped_category(const Participant& participant, const std::set<std::string>& chosen);
std::optional<TableSlip> mistyped_segment(const Participant& participant);

// Training whose right answers change at some point, unlike feedback that is probabilistic throughout.
std::optional<TableSlip> pooled_tasks(const Participant& participant);

}  // namespace kindred
