#pragma once

#include <optional>
#include <vector>

#include "runtime/design/structure/structure.hpp"

namespace kindred {

// Which of a category's pairs one participant gets.
struct PairShare {
  std::optional<std::size_t> per_item;  // if unset, all
  std::size_t participant = 0;          // from 0; each takes up the pairs where the one before left off
  models::StreamKey study;              // the same for all of them
};

// Pairs within each category, each as its left item with the index of its right one as `partner`. `random` settles only
// the sides. Throws InputError, without a place, if there would be more than `most`.
std::vector<Item> pair_up(const std::vector<Item>& items, const PairShare& share, std::size_t most,
                          models::RandomStream& random);

// How many successive participants it takes to rate every pair of this many items.
std::size_t participants_to_cover(std::size_t items, std::size_t per_item);

}  // namespace kindred
