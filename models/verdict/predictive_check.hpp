#pragma once

#include "models/verdict/strategy.hpp"

namespace kindred::models {

// How often answers drawn from the account's own predictions depart from them as far as these do: item by item, along
// all the features together, or along one feature or pair. The least of the three shares is tripled. Counts are whole.
double predictive_p_value(const Design& design, std::span<const double> counts, const Account& account,
                          std::size_t replicates, StreamKey key);

}  // namespace kindred::models
