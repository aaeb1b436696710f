#include "models/bounds/normal_tail.hpp"

#include <cmath>

namespace kindred::models {
namespace {

// Through Chebyshev's points, by Newton's divided differences.
TailPolynomial interpolate_tail() {
  constexpr std::size_t size = TailPolynomial().size();
  constexpr double lowest = (tail_pivot - farthest_z) / (tail_pivot + farthest_z);
  TailPolynomial nodes{};
  TailPolynomial differences{};
  for (std::size_t i = 0; i < size; ++i) {
    nodes[i] = std::lerp(lowest, 1, (1 + std::cos(std::numbers::pi * (i + 0.5) / size)) / 2);
    const double z = tail_pivot * (1 - nodes[i]) / (1 + nodes[i]);
    differences[i] = std::erfc(z / std::numbers::sqrt2) / 2 / (peak_density * std::exp(-z * z / 2));
  }
  for (std::size_t order = 1; order < size; ++order) {
    for (std::size_t i = size - 1; i >= order; --i)
      differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
  }
  TailPolynomial polynomial{};
  for (std::size_t i = size; i-- > 0;) {
    for (std::size_t power = size - 1; power > 0; --power)
      polynomial[power] = polynomial[power - 1] - nodes[i] * polynomial[power];
    polynomial[0] = differences[i] - nodes[i] * polynomial[0];
  }
  return polynomial;
}

}  // namespace

const TailPolynomial& tail_polynomial() {
  static const TailPolynomial polynomial = interpolate_tail();
  return polynomial;
}

}  // namespace kindred::models
