#pragma once

#include "models/fit/search.hpp"
#include "models/inference/labels.hpp"
#include "runtime/analysis/choices/choice_analysis.hpp"
#include "runtime/analysis/choices/fitting.hpp"

namespace kindred {

// The two compared models on one test, once they have been fitted and shuffled.
struct Comparison {
  const TestFitting& fitting;
  std::span<const std::unique_ptr<models::Fitter>, 2> fitters;
  std::span<const models::Fit, 2> fits;
  std::span<const std::vector<double>> shuffled;  // each model's fits to the shuffles; empty without any
  models::LabelRule rule;
  models::StreamKey key;
};

// Fills in the result's checks, and its first two models' intervals and cross-validation.
void check_label(PhaseResult& result, const Comparison& comparison, const AnalysisContext& context);

}  // namespace kindred
