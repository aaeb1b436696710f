#pragma once

#include "runtime/data/trials.hpp"
#include "runtime/storage/import/maps/mapped_rows.hpp"

namespace kindred {

// All of a row's trial but its item. Where "correct" stands in for the response or the category, a wrong answer's is
// left open until name_other_categories has seen all of the person's trials.
Trial trial_in(MappedRows& row, const TrialFields& fields, Role role);
void name_other_categories(Participant& person);

// Trial numbers start again at each visit, and files need not be named in their order. Listed training items have no
// visit.
void order_by_visit(Participant& person);

}  // namespace kindred
