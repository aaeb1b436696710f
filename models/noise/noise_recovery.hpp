#pragma once

#include "models/core/model.hpp"
#include "models/noise/noise.hpp"

namespace kindred::models {

// What one simulated person did under one form of noise. Shares and predictions are of the first category.
struct NoisyRun {
  std::vector<double> estimates;  // for the formula's parameters, fitted to the choices
  std::vector<double> shares;     // of the choices; these three are by probe
  std::vector<double> mean_predictions;
  std::vector<double> prediction_sds;  // over the probe's repeats
};

// Sets the bounds of c and tau to their typical ranges' tops, and to a 2,000th of that, as Seitz et al. do.
void bound_as_published(Formula& formula);

// Has a person with these parameters take the test once under each form of noise, and fits the formula, which knows of
// no noise, to each set of choices. `repeats` is by probe.
std::vector<NoisyRun> run_with_noise(const Formula& formula, const NamedValues& truth, const NamedValues& fixed,
                                     std::span<const std::size_t> repeats, std::span<const Noise> forms, StreamKey key);

}  // namespace kindred::models
