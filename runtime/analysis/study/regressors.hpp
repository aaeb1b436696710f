#pragma once

#include "models/core/progress.hpp"
#include "runtime/data/trials.hpp"

namespace kindred {

// Fits the study's models, and adds what each says of a trial to that trial's details.
void add_regressors(Dataset& data, const Progress& progress);

}  // namespace kindred
