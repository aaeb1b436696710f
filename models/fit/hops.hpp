#pragma once

#include "models/fit/problem.hpp"

// Starts that are made from a fit already found.
namespace kindred::models {

// Moves a point to another near it, with the attention of a few features drawn anew. The same number gives the same
// change.
void hop(const Problem& problem, std::span<double> point, std::size_t number);

// Where a scale trades off against the sensitivity, moves a point to where their product is the same, and one of them
// is largest. Optima often lie there, beyond a long and nearly level walk.
void go_to_valley_end(const Problem& problem, std::span<double> point, Kind largest);

// Where blocks share their weights, a feature that is a gate to the most sensitive block can take any more weight at no
// cost to it, and a less sensitive block may prefer that. These are such features, and the move that gives one all it
// can.
std::vector<std::size_t> gates_at(const Problem& problem, std::span<const double> point);
void widen_gate(const Problem& problem, std::span<double> point, std::size_t gate);

}  // namespace kindred::models
