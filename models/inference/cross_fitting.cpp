#include "models/inference/cross_fitting.hpp"

#include <algorithm>
#include <cmath>

namespace kindred::models {
namespace {

// Fitted parameters make each model imitate the other, so the simulations understate the evidence a little. This factor
// on the log-odds was fitted to simulated participants of three designs, and is checked on others by the benchmark.
constexpr double recalibration = 1.15;
// Both models are only approximations, and the simulations are few.
constexpr double least_doubt = 0.01;

double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// Logistic regression of the generator on the difference, by Newton's method with a weak ridge penalty. The inverse
// hyperbolic sine keeps the long tails from deciding the line.
struct Line {
  double intercept = 0;
  double slope = 0;

  [[nodiscard]] double at(double difference) const { return intercept + slope * std::asinh(difference); }

  void improve(std::span<const double> from_first, std::span<const double> from_second) {
    const double ridge = (from_first.size() + from_second.size()) / 200.0;
    double by_intercept = ridge * intercept;
    double by_slope = ridge * slope;
    double weights = ridge;
    double moments = 0;
    double squares = ridge;
    for (const bool first : {true, false}) {
      for (const double difference : first ? from_first : from_second) {
        const double x = std::asinh(difference);
        const double p = logistic(intercept + slope * x);
        const double residual = first ? p - 1 : p;
        by_intercept += residual;
        by_slope += residual * x;
        weights += p * (1 - p);
        moments += p * (1 - p) * x;
        squares += p * (1 - p) * x * x;
      }
    }
    const double determinant = weights * squares - moments * moments;
    intercept -= (squares * by_intercept - moments * by_slope) / determinant;
    slope -= (weights * by_slope - moments * by_intercept) / determinant;
  }
};

}  // namespace

double first_model_probability(double observed, std::span<const double> from_first,
                               std::span<const double> from_second) {
  Line line;
  for (int step = 0; step < 10; ++step) line.improve(from_first, from_second);
  return std::clamp(logistic(recalibration * line.at(observed)), least_doubt, 1 - least_doubt);
}

}  // namespace kindred::models
