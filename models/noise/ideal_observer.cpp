#include "models/noise/ideal_observer.hpp"

#include <cmath>
#include <numeric>

#include "models/core/eigen_system.hpp"
#include "models/inference/generators.hpp"

namespace kindred::models {
namespace {

struct NormalCategory {
  double items = 0;
  Stimulus mean;
  std::vector<double> covariance;
};

NormalCategory normal_category(const Memory& memory, std::size_t category) {
  const std::size_t size = memory.front().features.size();
  NormalCategory normal{.mean = Stimulus(size), .covariance = std::vector<double>(size * size)};
  const auto weight = [category](const Exemplar& exemplar) { return exemplar.strength * exemplar.shares[category]; };
  for (const Exemplar& exemplar : memory) normal.items += weight(exemplar);
  for (const Exemplar& exemplar : memory) {
    for (std::size_t k = 0; k < size; ++k) normal.mean[k] += weight(exemplar) / normal.items * exemplar.features[k];
  }
  for (const Exemplar& exemplar : memory) {
    const Stimulus& x = exemplar.features;
    for (std::size_t cell = 0; cell < size * size; ++cell) {
      const std::size_t row = cell / size;
      const std::size_t column = cell % size;
      normal.covariance[cell] +=
          weight(exemplar) / normal.items * (x[row] - normal.mean[row]) * (x[column] - normal.mean[column]);
    }
  }
  return normal;
}

double log_determinant(std::span<const EigenPair> axes) {
  double sum = 0;
  for (const EigenPair& axis : axes) sum += std::log(axis.value);
  return sum;
}

// Without the constant that all categories share.
double log_joint_density(const Stimulus& item, const NormalCategory& category, std::span<const EigenPair> axes) {
  double squares = 0;
  for (const auto& [variance, axis] : axes) {
    double along = 0;
    for (std::size_t k = 0; k < item.size(); ++k) along += axis[k] * (item[k] - category.mean[k]);
    squares += along * along / variance;
  }
  return std::log(category.items) - (squares + log_determinant(axes)) / 2;
}

}  // namespace

std::vector<double> ideal_probabilities(const Design& design) {
  constexpr double items_for_each_feature = 5;
  if (!has_continuous_features(design)) return {};
  const Memory& memory = design.memories.back();
  const std::size_t size = design.features();
  std::vector<NormalCategory> categories;
  std::vector<std::vector<EigenPair>> axes;
  std::vector<double> pooled(size * size);
  double deviance = 0;  // saved by separate covariances
  for (std::size_t category = 0; category < design.categories(); ++category) {
    const NormalCategory& normal = categories.emplace_back(normal_category(memory, category));
    if (normal.items < items_for_each_feature * size) return {};
    const auto& own = axes.emplace_back(eigen_system(normal.covariance, size));
    if (own.back().value <= 1e-12 * own.front().value) return {};
    for (std::size_t cell = 0; cell < pooled.size(); ++cell)
      pooled[cell] += normal.items / memory.size() * normal.covariance[cell];
    deviance -= normal.items * log_determinant(own);
  }
  const std::vector<EigenPair> shared = eigen_system(pooled, size);
  deviance += memory.size() * log_determinant(shared);
  if (deviance < (categories.size() - 1) * size * (size + 1) / 2.0 * std::log(memory.size()))
    std::ranges::fill(axes, shared);

  std::vector<double> probabilities;
  probabilities.reserve(design.probes.size());
  for (const Probe& probe : design.probes) {
    const double first = log_joint_density(probe.features, categories[0], axes[0]);
    double odds_against = 0;
    for (std::size_t other = 1; other < categories.size(); ++other)
      odds_against += std::exp(log_joint_density(probe.features, categories[other], axes[other]) - first);
    probabilities.push_back(1 / (1 + odds_against));
  }
  return probabilities;
}

}  // namespace kindred::models
