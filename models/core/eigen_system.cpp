#include "models/core/eigen_system.hpp"

// The matrices are small. Scalar code compiles faster, and rounds alike on every processor.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Eigenvalues>

namespace kindred::models {

std::vector<EigenPair> eigen_system(std::span<const double> matrix, std::size_t size) {
  const auto rows = static_cast<Eigen::Index>(size);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::Map<const Eigen::MatrixXd>(matrix.data(), rows, rows));
  std::vector<EigenPair> pairs;
  pairs.reserve(size);
  for (Eigen::Index k = rows; k-- > 0;) {
    const double* const column = solver.eigenvectors().data() + k * rows;
    pairs.push_back({solver.eigenvalues()[k], {column, column + rows}});
  }
  return pairs;
}

}  // namespace kindred::models
