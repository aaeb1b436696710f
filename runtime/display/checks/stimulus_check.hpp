#pragma once

#include "runtime/stimuli/stimulus_set.hpp"

namespace kindred {

// Draws the set, and throws InputError if a layer cannot be decoded or a feature's two values look the same.
// Call it before anything is shown. Needs no display.
void check_stimulus_set(const StimulusSet& set);

}  // namespace kindred
