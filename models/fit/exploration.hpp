#pragma once

#include "models/fit/start_library.hpp"

namespace kindred::models {

// Where the search for one set of responses has got to.
struct Finalist {
  std::size_t set = 0;
  Fit fit;
  bool settled = false;  // no descent in double precision would improve it
};

// Descends from the library's best starts in single precision. Each set gets its best fit, and then a few that could
// overtake it with more steps or a larger sensitivity.
std::vector<Finalist> explore(const Problem& problem, const Recipe& recipe, const StartLibrary& library,
                              std::span<const double> counts, Effort effort);

// The same for a convex problem, which needs one descent.
std::vector<Finalist> descend_once(const Problem& problem, const Recipe& recipe, std::span<const double> counts);

}  // namespace kindred::models
