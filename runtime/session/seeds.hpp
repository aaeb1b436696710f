#pragma once

#include <cstdint>
#include <random>

#include "models/core/random.hpp"

namespace kindred {

// Seeds that Kindred chooses have 48 bits, so that spreadsheets and JSON readers keep every digit.
inline std::uint64_t seed_from(models::StreamKey key) { return key.value() >> 16; }

inline std::uint64_t fresh_seed() {
  std::random_device source;
  return seed_from(models::StreamKey(source()).with(source()));
}

}  // namespace kindred
