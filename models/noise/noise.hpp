#pragma once

#include <array>
#include <string_view>

#include "models/core/random.hpp"
#include "models/fit/problem.hpp"

namespace kindred::models {

// Where trial-by-trial noise enters a model (Seitz et al.).
enum class Noise { none, perception, attention, sensitivity, similarity };

inline constexpr std::array noise_forms{Noise::none, Noise::perception, Noise::attention, Noise::sensitivity,
                                        Noise::similarity};

std::string_view noise_name(Noise noise);
// Throws InputError, listing the choices, for an unknown name.
Noise find_noise(std::string_view name);
// Why this noise means nothing for the formula's model or design; empty if it does mean something.
std::string noise_obstacle(Noise noise, const Formula& formula);

// A formula with every parameter given, worked out one trial at a time with fresh noise. The noise is uniform, and at
// size 1 reaches one SD of the true values either way.
class NoisyModel {
 public:
  // `formula` must outlive it, and have no obstacle to this noise. `feature_sds` is the scale of perceptual noise.
  NoisyModel(const Formula& formula, const NamedValues& parameters, std::vector<double> feature_sds);

  // The probability of each response on one showing of the design's probe.
  [[nodiscard]] std::vector<double> trial(std::size_t probe, Noise noise, double size, RandomStream& random) const;

 private:
  const Formula& formula_;
  std::vector<double> values_;  // for formula_.parameters
  std::vector<double> feature_sds_;
};

}  // namespace kindred::models
