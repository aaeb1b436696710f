#pragma once

#include <mutex>

#include "models/fit/start_library.hpp"

namespace kindred::models {

// Looks for a problem's best fit, for any model that is made of steps.
class Search final : public Fitter {
 public:
  // `counts` shows the rate of each response that the sets to be fitted will have.
  Search(Problem problem, std::span<const double> counts);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] std::vector<Fit> fit(std::span<const double> counts, Effort effort = Effort::full) const override;
  [[nodiscard]] Predictions predict(std::span<const double> points, std::size_t count = 1) const override;
  [[nodiscard]] Estimates estimates(std::span<const double> point, std::size_t design) const override;
  void add_point(std::span<const double> values, std::vector<double>& points) const override;

 private:
  Problem problem_;
  Recipe recipe_;
  Problem rough_;
  Counts counts_;
  // Built for the first fit, since predicting needs none. Nor does a convex problem.
  mutable std::once_flag built_;
  mutable std::unique_ptr<StartLibrary> library_;
};

}  // namespace kindred::models
