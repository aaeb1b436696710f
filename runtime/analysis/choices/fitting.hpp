#pragma once

#include "models/core/model.hpp"
#include "runtime/analysis/choices/tests_taken.hpp"

namespace kindred {

// How one test is to be fitted: alone, or with the weights of its partner in the other phase, or jointly with it.
class TestFitting {
 public:
  TestFitting(const TestTaken& test, std::span<const TestTaken> tests, const AnalysisSettings& settings);

  [[nodiscard]] models::FitRequest request(const models::Model& model) const;
  [[nodiscard]] const models::Counts& counts() const { return counts_; }                // of every block
  [[nodiscard]] std::size_t block() const { return parts_.front() == &test_ ? 0 : 1; }  // the one that is this test
  [[nodiscard]] std::size_t first_cell() const { return block() == 0 ? 0 : parts_.front()->counts.size(); }
  [[nodiscard]] const TestTaken& test() const { return test_; }
  // As they are reported: copies of a feature share its weight, and a c of 0 makes all equal.
  [[nodiscard]] std::vector<double> weights(const models::Estimates& estimates) const;
  [[nodiscard]] std::vector<std::string> notices(const std::vector<std::string>& feature_names) const;

 private:
  const TestTaken& test_;
  const AnalysisSettings& settings_;
  std::vector<const TestTaken*> parts_;      // categorization first
  const TestTaken* weights_from_ = nullptr;  // a categorization test that fixes the weights
  bool lacks_partner_ = false;
  std::vector<std::optional<std::size_t>> originals_;
  models::Counts counts_;
};

}  // namespace kindred
