#pragma once

#include "models/core/fitter.hpp"

namespace kindred::models {

// Gives the loss at each of many places, which lie end to end.
using Losses = std::function<std::vector<double>(std::span<const double> places)>;

// The lowest place in a cube of a few dimensions, each from 0 to 1. It needs no gradient, so the loss may jump.
std::vector<double> lowest_place(std::size_t dimensions, const Losses& losses, Effort effort);

}  // namespace kindred::models
