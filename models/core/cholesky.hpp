#pragma once

#include <cmath>
#include <numeric>
#include <span>

namespace kindred::models {

// Replaces the lower triangle of a symmetric matrix with its Cholesky factor. False unless it is positive definite.
inline bool factorise(std::span<double> matrix, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) {
    double* const row = &matrix[i * size];
    for (std::size_t j = 0; j <= i; ++j) {
      const double rest = row[j] - std::inner_product(row, row + j, &matrix[j * size], 0.0);
      if (j == i && !(rest > 1e-12 * std::abs(row[i]))) return false;  // the margin is for rounding
      row[j] = j < i ? rest / matrix[j * size + j] : std::sqrt(rest);
    }
  }
  return true;
}

// Replaces b with the x for which matrix * x = b.
inline void solve_factorised(std::span<const double> factor, std::span<double> b) {
  const std::size_t size = b.size();
  for (std::size_t i = 0; i < size; ++i)
    b[i] = (b[i] - std::inner_product(b.begin(), b.begin() + i, &factor[i * size], 0.0)) / factor[i * size + i];
  for (std::size_t i = size; i-- > 0;) {
    b[i] /= factor[i * size + i];
    for (std::size_t j = 0; j < i; ++j) b[j] -= factor[i * size + j] * b[i];
  }
}

}  // namespace kindred::models
