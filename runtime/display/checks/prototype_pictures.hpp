#pragma once

#include "runtime/analysis/results.hpp"

namespace kindred {

// Draws each participant's prototypes as that person would have seen them. Someone whose stimulus files are gone or
// have changed gets none. Needs no display.
void draw_prototypes(StudyResult& study);

}  // namespace kindred
