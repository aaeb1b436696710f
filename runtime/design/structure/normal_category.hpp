#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "models/core/random.hpp"
#include "runtime/stimuli/stimulus_kind.hpp"

namespace kindred {

using FeatureMatrix = std::vector<std::vector<double>>;

// No item is drawn further from its category's mean, on any feature, so that a design can be checked beforehand.
inline constexpr double normal_reach_in_sds = 4;

// A category whose items come from a multivariate normal distribution.
struct NormalCategory {
  models::Stimulus mean;
  FeatureMatrix factor;  // of the covariance, from cholesky_factor
  std::size_t size = 0;  // of one participant's training set

  [[nodiscard]] double sd(std::size_t feature) const;
  [[nodiscard]] FeatureRange reach(std::size_t feature) const;
  [[nodiscard]] models::Stimulus draw(models::RandomStream& random) const;
};

// The lower triangle of a symmetric matrix's factor; nothing unless the matrix is positive definite.
std::optional<FeatureMatrix> cholesky_factor(const FeatureMatrix& covariance);

// The category that a training item with these features most likely comes from; nothing on a tie.
std::optional<std::size_t> likeliest_category(const models::Stimulus& item, std::span<const NormalCategory> categories);

// The share of training items that someone who knew the distributions would sort rightly, from a seeded simulation.
double best_accuracy(std::span<const NormalCategory> categories);

}  // namespace kindred
