#pragma once

#include <vector>

#include "runtime/data/category_ratings.hpp"

namespace kindred {

// Moves out the columns that are statistics of the others, whether their names say so or only their numbers.
std::vector<Rater> take_summary_columns(std::vector<Rater>& columns);

// Whether the name is that of the mean ratings.
bool names_the_mean(std::string_view name);

}  // namespace kindred
