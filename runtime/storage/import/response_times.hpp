#pragma once

#include "runtime/data/trials.hpp"

namespace kindred {

// Adds a notice if anyone's response times look as if a table gave them in another unit than was assumed.
void note_unlikely_times(Dataset& data);

}  // namespace kindred
