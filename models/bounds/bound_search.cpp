#include "models/bounds/bound_search.hpp"

#include "models/core/cholesky.hpp"
#include "models/core/random.hpp"

namespace kindred::models {
namespace {

constexpr double rough_tolerance = 2e-3;
constexpr int rough_steps = 25;

}  // namespace

void BoundSearch::descend(std::vector<double> point, double tolerance, int most_steps) {
  constexpr double least_damping = 1e-9;
  const std::size_t size = point.size();
  ++starts_;
  probit_loss(*terms_, answers_, point, here_);
  // A step as long as the point itself is about the most that the curvature can be trusted for.
  const double length = std::sqrt(1 + std::inner_product(point.begin(), point.end(), point.begin(), 0.0));
  double damping = 0.5 / (length * length);
  for (int step = 0; step < most_steps && std::isfinite(here_.value + damping);) {
    factor_ = here_.curvature;
    for (std::size_t i = 0; i < size; ++i) factor_[i * size + i] += damping;
    if (!factorise(factor_, size)) {
      damping *= 5;
      continue;
    }
    next_ = here_.gradient;
    solve_factorised(factor_, next_);
    const double promised = std::inner_product(next_.begin(), next_.end(), here_.gradient.begin(), 0.0) / 2;
    if (promised < tolerance) break;
    for (std::size_t i = 0; i < size; ++i) next_[i] = point[i] - next_[i];
    probit_loss(*terms_, answers_, next_, ahead_);
    ++step;
    if (ahead_.value < here_.value) {
      std::swap(point, next_);
      std::swap(here_, ahead_);
      damping = std::max(damping / 5, least_damping);
    } else {
      damping = std::max(damping * 6, 0.1 / (length * length));
    }
  }
  if (here_.value < best_loss_) std::tie(best_, best_loss_) = std::pair(std::move(point), here_.value);
}

void BoundSearch::start_from(std::span<const std::vector<double>> starts) {
  if (starts.empty()) descend(std::vector<double>(terms_->coordinates), rough_tolerance, rough_steps);
  for (const std::vector<double>& start : starts) descend(start, rough_tolerance, rough_steps);
}

void BoundSearch::hop(std::size_t hops) {
  RandomStream random{StreamKey(0)};
  for (std::size_t hop = 0; hop < hops; ++hop) {
    // The direction of a point says where the bound lies, and its length how steep it is. Both start afresh.
    std::vector<double> point = best_;
    const double length = std::sqrt(std::inner_product(point.begin(), point.end(), point.begin(), 1e-12));
    const double steepness = 6 * std::pow(60, random.uniform());
    const double reach = 0.01 * std::pow(30, random.uniform());
    for (double& coordinate : point) coordinate = steepness * (coordinate / length + reach * random.uniform(-1, 1));
    descend(std::move(point), rough_tolerance, rough_steps / 2);
  }
}

void BoundSearch::finish() {
  // Damping makes a step promise less than is left to gain, so the tolerance is far below the accuracy.
  descend(best_, fit_accuracy / 1e4, 100);
}

}  // namespace kindred::models
