#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "models/core/fitter.hpp"
#include "models/core/model.hpp"
#include "models/core/random.hpp"
#include "models/core/workers.hpp"
#include "runtime/analysis/choices/fitting.hpp"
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

// Fits every model to `test`, which is one of `tests`, and labels it. The verdict is ready long before the rest.
class TestAnalysis {
 public:
  // Finds the fits and the verdict. It refers to its arguments until it is finished.
  TestAnalysis(const Participant& participant, const TestTaken& test, std::span<const TestTaken> tests,
               const AnalysisContext& context);

  [[nodiscard]] const PhaseResult& so_far() const { return result_; }
  // Adds the cross-validation and the permutation test.
  PhaseResult finish() &&;

 private:
  const AnalysisContext& context_;
  models::StreamKey key_;
  PhaseResult result_;
  std::optional<TestFitting> fitting_;  // none unless the test gets a label
  std::vector<std::unique_ptr<models::Fitter>> fitters_;
};

// Both steps at once.
PhaseResult analyze_test(const Participant& participant, const TestTaken& test, std::span<const TestTaken> tests,
                         const AnalysisContext& context);

}  // namespace kindred
