#pragma once

#include <span>
#include <vector>

#include "models/core/fitter.hpp"

// The arithmetic of decision bounds, with a trial in each SIMD lane.
namespace kindred::models {

// Every array of trials is filled up to a multiple of this, with trials that have no answers.
inline constexpr std::size_t probit_lanes = 8;
constexpr std::size_t probit_rows(std::size_t trials) {
  return (trials + probit_lanes - 1) / probit_lanes * probit_lanes;
}

// Z-scores that are linear in some coordinates.
struct ProbitTerms {
  std::size_t sides = 1;
  std::size_t coordinates = 0;
  std::size_t rows = 0;
  std::vector<double> terms;  // by side, coordinate and trial
  double z_limit = 0;
  Loss loss = Loss::nll;
};

// How often each trial was answered with the category inside the bound, and with the other.
struct ProbitAnswers {
  const double* inside = nullptr;
  const double* outside = nullptr;
};

// The loss at one point, times loss_scale(), with its derivatives.
struct ProbitLoss {
  double value = 0;
  std::vector<double> gradient;
  std::vector<double> curvature;  // the lower triangle of a square matrix
  std::vector<double> scratch;
};

void probit_loss(const ProbitTerms& terms, ProbitAnswers answers, std::span<const double> point, ProbitLoss& loss);

// `z` has the z-scores of one side or two, each of `rows` trials. Gives the log probability of answering inside for
// each trial, and then that of answering outside.
void probit_logs(std::span<const double> z, std::size_t rows, double z_limit, std::span<double> logs);

}  // namespace kindred::models
