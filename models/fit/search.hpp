#pragma once

#include <mutex>

#include "models/fit/starts.hpp"

namespace kindred::models {

// A point that fits as well as this one with the largest sensitivity allowed, if there is one; otherwise this one.
std::vector<double> plateau_end(const Problem& problem, Kernel& kernel, const std::vector<double>& point,
                                std::span<const double> counts);

// Looks for a problem's best fit, for any model that is made of steps.
class Search final : public Fitter {
 public:
  // `counts` shows the rate of each response that the sets to be fitted will have.
  Search(Problem problem, std::span<const double> counts);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] std::vector<Fit> fit(std::span<const double> counts, Effort effort = Effort::full) const override;
  [[nodiscard]] Predictions predict(std::span<const double> points, std::size_t count = 1) const override;
  [[nodiscard]] Estimates estimates(std::span<const double> point, std::size_t design) const override;

 private:
  Problem problem_;
  Problem rough_;
  Counts counts_;
  // Built for the first fit, since predicting needs none. Nor does a convex problem.
  mutable std::once_flag built_;
  mutable std::unique_ptr<StartLibrary> library_;
};

}  // namespace kindred::models
