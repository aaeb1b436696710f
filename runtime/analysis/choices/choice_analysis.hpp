#pragma once

#include "models/core/model.hpp"
#include "models/core/random.hpp"
#include "models/core/workers.hpp"
#include "runtime/analysis/choices/tests_taken.hpp"
#include "runtime/analysis/results.hpp"

namespace kindred {

// What all the tests of one analysis share.
struct AnalysisContext {
  const AnalysisSettings& settings;
  models::Workers& workers;
  std::function<void(double)> advance;  // by a share of one test; may be called from any thread
  bool labels_only = false;             // make no predictive check, and hold out no items
};

// Fits every model to `test`, which is one of `tests`, and to its shuffles, and labels it.
PhaseResult analyze_test(const Participant& participant, const TestTaken& test, std::span<const TestTaken> tests,
                         const AnalysisContext& context);

}  // namespace kindred
