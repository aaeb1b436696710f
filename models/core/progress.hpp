#pragma once

#include <functional>

namespace kindred {

// Told the finished share of long work, from 0 to 1, on one thread at a time. Throwing from it stops the work.
using Progress = std::function<void(double)>;

}  // namespace kindred
