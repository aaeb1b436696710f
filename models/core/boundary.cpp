#include "models/core/boundary.hpp"

#include <cmath>
#include <numeric>

namespace kindred::models {

std::vector<double> terms_of(const Stimulus& item, std::size_t count) {
  std::vector<double> terms{1};
  terms.insert(terms.end(), item.begin(), item.end());
  for (std::size_t later = 0; terms.size() < count; ++later) {
    for (std::size_t earlier = 0; earlier <= later; ++earlier) terms.push_back(item[later] * item[earlier]);
  }
  return terms;
}

double value_of(const Polynomial& polynomial, const Stimulus& item) {
  double sum = std::inner_product(item.begin(), item.end(), polynomial.begin() + 1, polynomial[0]);
  for (std::size_t later = 0, term = linear_terms(item.size()); term < polynomial.size(); ++later) {
    for (std::size_t earlier = 0; earlier <= later; ++earlier) sum += polynomial[term++] * item[later] * item[earlier];
  }
  return sum;
}

Polynomial in_other_units(const Polynomial& polynomial, std::span<const double> origins,
                          std::span<const double> lengths) {
  Polynomial other = polynomial;
  for (std::size_t k = 0; k < origins.size(); ++k) {
    other[1 + k] /= lengths[k];
    other[0] -= other[1 + k] * origins[k];
  }
  for (std::size_t later = 0, term = linear_terms(origins.size()); term < polynomial.size(); ++later) {
    for (std::size_t earlier = 0; earlier <= later; ++earlier) {
      const double product = other[term++] /= lengths[later] * lengths[earlier];
      other[0] += product * origins[later] * origins[earlier];
      other[1 + later] -= product * origins[earlier];
      other[1 + earlier] -= product * origins[later];
    }
  }
  return other;
}

double Boundary::depth(const Stimulus& item) const {
  double least = HUGE_VAL;
  for (const Polynomial& side : sides) least = std::min(least, value_of(side, item));
  return least;
}

}  // namespace kindred::models
