#pragma once

#include <array>
#include <numbers>

// The normal distribution's upper tail beyond z is its density times a polynomial in (pivot - z) / (pivot + z).
namespace kindred::models {

// Z-scores are always clipped here, where the product of two tails is still within the range of a double.
inline constexpr double farthest_z = 25;
inline constexpr double tail_pivot = 5;
inline constexpr double peak_density = std::numbers::inv_sqrtpi / std::numbers::sqrt2;

using TailPolynomial = std::array<double, 16>;  // the constant first
// It is right to about eleven digits, for z from 0 to the farthest.
const TailPolynomial& tail_polynomial();

}  // namespace kindred::models
