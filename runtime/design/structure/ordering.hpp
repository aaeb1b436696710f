#pragma once

#include <vector>

#include "models/core/random.hpp"
#include "runtime/design/structure/structure.hpp"

namespace kindred {

using ItemLists = std::vector<std::vector<Item>>;

// Shares each category's items evenly among the blocks, the first blocks taking what is left over, and within that the
// old items. How many of a category a block gets never depends on `random`.
ItemLists share_among_blocks(std::vector<Item> items, std::size_t blocks, models::RandomStream& random);

// Shuffles each pass so that, with the passes laid end to end, at most `max_run` items of one category come in a row.
// Never retries. Returns false, whatever `random` gives, if there is no such order.
[[nodiscard]] bool order_passes(ItemLists& passes, std::size_t max_run, models::RandomStream& random);

}  // namespace kindred
