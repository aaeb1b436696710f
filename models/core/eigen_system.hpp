#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace kindred::models {

struct EigenPair {
  double value = 0;
  std::vector<double> vector;  // of length 1
};

// Of a symmetric matrix with `size` rows, the largest value first.
std::vector<EigenPair> eigen_system(std::span<const double> matrix, std::size_t size);

}  // namespace kindred::models
