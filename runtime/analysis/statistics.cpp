#include "runtime/analysis/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "models/core/log_gamma.hpp"

namespace kindred {
namespace {

using NumberRows = std::vector<std::vector<double>>;

// Gauss-Jordan in place. An information matrix needs no pivoting, and is singular where a pivot all but vanishes.
std::optional<NumberRows> inverse_of(const NumberRows& information) {
  NumberRows matrix = information;
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    const double pivot = matrix[k][k];
    if (!std::isfinite(pivot) || pivot <= 1e-11 * information[k][k]) return std::nullopt;
    matrix[k][k] = 1;
    for (double& cell : matrix[k]) cell /= pivot;
    for (std::size_t row = 0; row < matrix.size(); ++row) {
      if (row == k) continue;
      const double factor = matrix[row][k];
      matrix[row][k] = 0;
      for (std::size_t column = 0; column < matrix.size(); ++column) matrix[row][column] -= factor * matrix[k][column];
    }
  }
  return matrix;
}

struct LogisticSlope {
  std::vector<double> score;
  NumberRows information;
};

LogisticSlope logistic_slope(std::span<const Observation> observations, const std::vector<double>& beta) {
  const std::size_t terms = beta.size();
  LogisticSlope slope{std::vector<double>(terms), NumberRows(terms, std::vector<double>(terms))};
  std::vector<double> x(terms, 1);
  for (const auto& [predictors, outcome] : observations) {
    std::ranges::copy(predictors, x.begin() + 1);
    const double logit = std::inner_product(x.begin(), x.end(), beta.begin(), 0.0);
    const double yes = 1 / (1 + std::exp(-logit));
    const double no = 1 / (1 + std::exp(logit));  // 1 - yes would round to 0, and pass for convergence
    for (std::size_t i = 0; i < terms; ++i) {
      slope.score[i] += x[i] * (outcome * no - (1 - outcome) * yes);
      for (std::size_t j = 0; j < terms; ++j) slope.information[i][j] += x[i] * x[j] * yes * no;
    }
  }
  return slope;
}

double normal_tails(double z) { return std::erfc(std::abs(z) / std::numbers::sqrt2); }

// The regularised incomplete beta function, from its hypergeometric series on the side where that converges fast.
double beta_share(double x, double a, double b) {
  const bool mirrored = x > (a + 1) / (a + b + 2);
  if (mirrored) {
    x = 1 - x;
    std::swap(a, b);
  }
  double sum = 0;
  double term = 1;
  for (int n = 0; term > 1e-17 * sum; ++n) {
    sum += term;
    term *= (a + b + n) / (a + 1 + n) * x;
  }
  const double log_beta = models::log_gamma(a) + models::log_gamma(b) - models::log_gamma(a + b);
  const double share = std::exp(a * std::log(x) + b * std::log1p(-x) - log_beta) / a * sum;
  return mirrored ? 1 - share : share;
}

// Rows of weights on the cells, in which the last factor changes fastest. They compare each level of the effect's
// factors with the first, and sum over the other factors.
NumberRows contrasts_for(std::span<const std::size_t> factors, std::span<const std::size_t> levels) {
  NumberRows rows{{1}};
  for (std::size_t factor = 0; factor < levels.size(); ++factor) {
    const bool compared = std::ranges::count(factors, factor) > 0;
    NumberRows own(compared ? levels[factor] - 1 : 1, std::vector<double>(levels[factor], compared ? 0 : 1));
    for (std::size_t row = 0; compared && row < own.size(); ++row) {
      own[row].front() = -1;
      own[row][row + 1] = 1;
    }
    NumberRows crossed(rows.size() * own.size(), std::vector<double>(rows.front().size() * levels[factor]));
    for (std::size_t row = 0; row < crossed.size(); ++row) {
      for (std::size_t cell = 0; cell < crossed[row].size(); ++cell)
        crossed[row][cell] =
            rows[row / own.size()][cell / levels[factor]] * own[row % own.size()][cell % levels[factor]];
    }
    rows = std::move(crossed);
  }
  return rows;
}

double squares_of_contrasts(const NumberRows& contrasts, std::span<const SampleMean> cells) {
  std::vector<double> values(contrasts.size());
  NumberRows covariance(contrasts.size(), values);
  for (std::size_t i = 0; i < contrasts.size(); ++i) {
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      values[i] += contrasts[i][cell] * cells[cell].value;
      for (std::size_t j = 0; j < contrasts.size(); ++j)
        covariance[i][j] += contrasts[i][cell] * contrasts[j][cell] / static_cast<double>(cells[cell].count);
    }
  }
  const NumberRows precision = inverse_of(covariance).value();
  double squares = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    squares += values[i] * std::inner_product(values.begin(), values.end(), precision[i].begin(), 0.0);
  return std::max(squares, 0.0);
}

std::vector<double> level_means(std::size_t factor, std::span<const std::size_t> levels,
                                std::span<const SampleMean> cells) {
  const auto later = levels.subspan(factor + 1);
  const std::size_t stride = std::accumulate(later.begin(), later.end(), std::size_t{1}, std::multiplies());
  std::vector<double> means(levels[factor]);
  for (std::size_t cell = 0; cell < cells.size(); ++cell)
    means[cell / stride % means.size()] += cells[cell].value * means.size() / cells.size();
  return means;
}

}  // namespace

std::vector<AnovaEffect> factorial_anova(std::span<const FactorialScore> scores, std::span<const std::size_t> levels) {
  if (std::accumulate(levels.begin(), levels.end(), 1.0, std::multiplies()) >= scores.size()) return {};
  std::vector<std::vector<double>> values(
      std::accumulate(levels.begin(), levels.end(), std::size_t{1}, std::multiplies()));
  for (const FactorialScore& score : scores) {
    std::size_t cell = 0;
    for (std::size_t factor = 0; factor < levels.size(); ++factor) cell = cell * levels[factor] + score.levels[factor];
    values[cell].push_back(score.value);
  }
  std::vector<SampleMean> cells;
  double error = 0;
  for (const std::vector<double>& own : values) {
    const std::optional<SampleMean> mean = sample_mean(own);
    if (!mean) return {};
    cells.push_back(*mean);
    for (const double value : own) error += std::pow(value - mean->value, 2);
  }
  if (error < 1e-20) return {};

  std::vector<AnovaEffect> effects((std::size_t{1} << levels.size()) - 1);
  for (std::size_t chosen = 1; AnovaEffect& effect : effects) {
    for (std::size_t factor = 0; factor < levels.size(); ++factor) {
      if ((chosen >> factor & 1U) != 0) effect.factors.push_back(factor);
    }
    const NumberRows contrasts = contrasts_for(effect.factors, levels);
    const double squares = squares_of_contrasts(contrasts, cells);
    effect.df = static_cast<double>(contrasts.size());
    effect.error_df = static_cast<double>(scores.size() - cells.size());
    effect.f = squares / effect.df / (error / effect.error_df);
    effect.p = beta_share(error / (error + squares), effect.error_df / 2, effect.df / 2);
    effect.partial_eta_squared = squares / (squares + error);
    if (effect.factors.size() == 1) effect.means = level_means(effect.factors.front(), levels, cells);
    ++chosen;
  }
  std::ranges::stable_sort(effects, {}, [](const AnovaEffect& effect) { return effect.factors.size(); });
  return effects;
}

std::optional<SampleMean> sample_mean(std::span<const double> values) {
  SampleMean mean;
  double squares = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    const double gap = value - mean.value;
    mean.value += gap / static_cast<double>(++mean.count);
    squares += gap * (value - mean.value);
  }
  if (mean.count == 0) return std::nullopt;
  const auto count = static_cast<double>(mean.count);
  if (mean.count > 1) mean.error = std::sqrt(squares / (count - 1) / count);
  return mean;
}

double normal_quantile(double share) {
  double z = 0;
  for (int halving = 0; halving < 60; ++halving)
    z += std::ldexp(std::erfc(-z / std::numbers::sqrt2) / 2 < share ? 8 : -8, -halving);
  return z;
}

std::optional<double> correlation_of(std::span<const double> x, std::span<const double> y) {
  if (std::ranges::min(x) == std::ranges::max(x) || std::ranges::min(y) == std::ranges::max(y)) return std::nullopt;
  const double mean_x = std::reduce(x.begin(), x.end()) / x.size();
  const double mean_y = std::reduce(y.begin(), y.end()) / y.size();
  double xx = 0;
  double yy = 0;
  double xy = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    xx += std::pow(x[i] - mean_x, 2);
    yy += std::pow(y[i] - mean_y, 2);
    xy += (x[i] - mean_x) * (y[i] - mean_y);
  }
  return xy / std::sqrt(xx * yy);
}

LogisticFit logistic_regression(std::span<const Observation> observations) {
  using enum LogisticFit::Status;
  const auto [least, most] = std::ranges::minmax_element(observations, {}, &Observation::outcome);
  if (most->outcome == 0 || least->outcome == 1) return {one_outcome};

  // Newton's steps shrink fast towards a maximum. Under separation there is none, and they never shrink.
  constexpr int most_steps = 25;
  std::vector<double> beta(observations.front().predictors.size() + 1);
  for (int step = 0; step < most_steps; ++step) {
    const auto [score, information] = logistic_slope(observations, beta);
    const auto covariance = inverse_of(information);
    if (!covariance) return {step == 0 ? collinear : separated};
    LogisticFit fit;
    fit.coefficients.reserve(beta.size());
    double largest = 0;
    for (std::size_t i = 0; i < beta.size(); ++i) {
      const double change = std::inner_product(score.begin(), score.end(), (*covariance)[i].begin(), 0.0);
      beta[i] += change;
      largest = std::max(largest, std::abs(change));
      const double error = std::sqrt((*covariance)[i][i]);
      fit.coefficients.push_back({beta[i], error, beta[i] / error, normal_tails(beta[i] / error)});
    }
    if (largest < 1e-9) return fit;
  }
  return {separated};
}

std::optional<McNemar> mcnemar_test(std::size_t first_only, std::size_t second_only) {
  const auto pairs = static_cast<double>(first_only + second_only);
  if (pairs == 0) return std::nullopt;
  const auto [fewer, more] = std::minmax(first_only, second_only);
  const double z = std::max(0.0, static_cast<double>(more - fewer) - 1) / std::sqrt(pairs);
  double log_term = -pairs * std::numbers::ln2;
  double tail = 0;
  for (std::size_t k = 0; k <= fewer; ++k) {
    tail += std::exp(log_term);
    log_term += std::log((pairs - k) / (k + 1));
  }
  return McNemar{z * z, normal_tails(z), std::min(1.0, 2 * tail)};
}

}  // namespace kindred
