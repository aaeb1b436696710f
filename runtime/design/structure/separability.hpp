#pragma once

#include <span>

#include "runtime/design/structure/structure.hpp"

namespace kindred {

// Whether some weights for each category give every binary item's own category the highest sum.
bool is_linearly_separable(std::span<const Item> items, std::size_t categories);

}  // namespace kindred
