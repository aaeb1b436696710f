#pragma once

#include "runtime/design/structure/structure.hpp"

namespace kindred {

// Training sets in the form of Structure::training_sets, the same on every call. In each, every feature has its
// prototype's value in the share `typicality` of the items, and the items are as near equally typical as they can be.
// Throws InputError, without a place, if there can be no such set.
std::vector<std::vector<Code>> generate_sets(std::size_t features, std::size_t size, double typicality);

}  // namespace kindred
