#pragma once

#include <span>

#include "models/core/spread.hpp"
#include "models/noise/noise.hpp"

namespace kindred::models {

// An item with fewer judgments says nothing about the source of their variability.
inline constexpr std::size_t least_repeats = 4;

// One account of why a person's judgments vary, at the sizes of noise that fit them best. Every account includes
// response noise, and Noise::none has nothing else.
struct NoiseSignature {
  Noise source = Noise::none;
  double size = 0;          // as NoisyModel has it; for Noise::none, the SD of response noise in the log-odds
  double response_sd = 0;   // of the normal noise added to each judgment
  double misfit = 0;        // lower is closer
  std::vector<double> sds;  // for each probe
  // Of simulated people with this source, how many were named as each signature's. The first count is of those for whom
  // none was named.
  std::vector<std::size_t> named_as;
  bool nameable = false;  // simulation shows that the design can tell it from the others
};

struct NoiseDiagnosis {
  std::vector<Spread> compared;            // each probe's judgments, without the few that look like slips
  std::vector<NoiseSignature> signatures;  // Noise::none, then each source that the model and the design allow
  std::size_t closest = 0;
  bool named = false;  // the closest is a source, and leads by more than the other accounts give by luck
};

// Compares the variability of each probe's judgments of the first response with what each source would give, around
// the same mean judgments. Every probe needs least_repeats of them. `people` are simulated for each account.
NoiseDiagnosis diagnose_noise(Formula formula, const NamedValues& fitted,
                              std::span<const std::vector<double>> judgments, std::size_t people, StreamKey key);

}  // namespace kindred::models
