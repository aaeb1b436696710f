#pragma once

#include "runtime/data/category_ratings.hpp"
#include "runtime/storage/import/named_grid.hpp"

namespace kindred {

// A category's items and pairs, from a whole matrix or either triangle. Dissimilarities change sign.
CategoryRatings read_similarity_matrix(const NamedGrid& grid, bool dissimilarities);

}  // namespace kindred
