#pragma once

#include <span>
#include <vector>

#include "models/core/stimulus.hpp"

namespace kindred::models {

// The coefficients of 1, of each feature, and perhaps of each product of two: x1 x1, x2 x1, x2 x2, x3 x1 and so on.
using Polynomial = std::vector<double>;

constexpr std::size_t linear_terms(std::size_t features) { return 1 + features; }
// Where the product of a feature with itself or an earlier one stands.
constexpr std::size_t product_term(std::size_t features, std::size_t later, std::size_t earlier) {
  return linear_terms(features) + later * (later + 1) / 2 + earlier;
}
constexpr std::size_t quadratic_terms(std::size_t features) { return product_term(features, features, 0); }

// The first `count` of those terms, for one item.
std::vector<double> terms_of(const Stimulus& item, std::size_t count);
double value_of(const Polynomial& polynomial, const Stimulus& item);
// The polynomial that gives at x what this one gives at (x - origin) / length.
Polynomial in_other_units(const Polynomial& polynomial, std::span<const double> origins,
                          std::span<const double> lengths);

// A decision bound between two categories. Each side is a z-score, and the probability of answering `inside` is the
// product of their normal integrals.
struct Boundary {
  std::vector<Polynomial> sides;  // one or two
  std::size_t inside = 0;

  // The least of the z-scores: positive inside, and 0 on the bound.
  [[nodiscard]] double depth(const Stimulus& item) const;
};

}  // namespace kindred::models
