#pragma once

#include <optional>
#include <span>

#include "runtime/design/structure/structure.hpp"

namespace kindred {

// Whether some weights for each category give every binary item's own category the highest sum.
// Nothing where that would take too long to settle.
std::optional<bool> is_linearly_separable(std::span<const Item> items, std::size_t categories);

}  // namespace kindred
