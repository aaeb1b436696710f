#pragma once

#include "models/core/random.hpp"
#include "runtime/analysis/choices/fitting.hpp"
#include "runtime/analysis/results.hpp"

namespace kindred {

// The test's probabilities, laid out as its counts, each from a fit to the other items. The items are dealt into up to
// ten folds with all their trials, though a training item stays in memory. Empty for a test of one item.
std::vector<double> held_out_probabilities(const models::Fitter& fitter, const TestFitting& fitting,
                                           models::StreamKey key);

CrossValidation score_held_out(std::span<const double> probabilities, const TestTaken& test);

}  // namespace kindred
