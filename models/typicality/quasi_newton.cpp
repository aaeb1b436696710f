#include "models/typicality/quasi_newton.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace kindred::models {
namespace {

double inner(std::span<const double> first, std::span<const double> second) {
  return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

// An estimate of the inverse of minus the Hessian.
class InverseCurvature {
 public:
  InverseCurvature(std::size_t size, double scale) : size_(size), cells_(size * size), image_(size) {
    for (std::size_t k = 0; k < size; ++k) cells_[k * size + k] = scale;
  }

  void apply(std::span<const double> vector, std::span<double> image) const {
    for (std::size_t k = 0; k < size_; ++k) image[k] = inner(std::span(cells_).subspan(k * size_, size_), vector);
  }

  // From a step, and the fall in the gradient along it.
  void learn(std::span<const double> step, std::span<const double> fall) {
    const double bend = inner(step, fall);
    if (bend <= 1e-10 * std::sqrt(inner(step, step) * inner(fall, fall))) {
      for (double& cell : cells_) cell *= 3;  // the slope is not easing, so longer steps are safe
      return;
    }
    apply(fall, image_);
    const double stretch = 1 + inner(fall, image_) / bend;
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j < size_; ++j) {
        cells_[i * size_ + j] += (stretch * step[i] * step[j] - step[i] * image_[j] - image_[i] * step[j]) / bend;
      }
    }
  }

 private:
  std::size_t size_;
  std::vector<double> cells_;
  std::vector<double> image_;
};

}  // namespace

double climb(const SmoothFunction& function, std::vector<double>& point, double tolerance) {
  constexpr int most_steps = 300;
  constexpr double first_step = 0.1;
  constexpr double longest_step = 0.5;
  const std::size_t size = point.size();
  std::vector<double> gradient(size);
  std::vector<double> step(size);
  std::vector<double> next(size);
  std::vector<double> next_gradient(size);
  double height = function(point, gradient);
  InverseCurvature curvature(size, first_step / (std::sqrt(inner(gradient, gradient)) + 1e-12));
  for (int steps = 0, small_gains = 0; steps < most_steps && small_gains < 2; ++steps) {
    curvature.apply(gradient, step);
    double shrink = std::min(1.0, longest_step / std::sqrt(inner(step, step)));
    double gain = 0;
    for (;;) {
      for (std::size_t k = 0; k < size; ++k) next[k] = point[k] + (step[k] *= shrink);
      const double promise = inner(gradient, step);
      if (std::isnan(promise) || promise < tolerance * 1e-3) return height;
      gain = function(next, next_gradient) - height;
      if (gain >= 1e-4 * promise) break;
      shrink = std::clamp(promise / (2 * (promise - gain)), 0.1, 0.5);  // to the top of a parabola
    }
    for (std::size_t k = 0; k < size; ++k) gradient[k] -= next_gradient[k];
    curvature.learn(step, gradient);
    std::swap(gradient, next_gradient);
    std::swap(point, next);
    height += gain;
    small_gains = gain < tolerance ? small_gains + 1 : 0;
  }
  return height;
}

}  // namespace kindred::models
