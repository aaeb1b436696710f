#pragma once

#include "models/bounds/bound_model.hpp"
#include "models/bounds/probit.hpp"

namespace kindred::models {

// Fits one kind of decision bound. A point is the values of its parameters, in standard units.
class BoundFitter final : public Fitter {
 public:
  // Throws InputError if the request fixes more than the choice of features, or the items leave no bound to fit.
  BoundFitter(const BoundKind& kind, const FitRequest& request);

  [[nodiscard]] std::vector<Fit> fit(std::span<const double> counts, Effort effort = Effort::full) const override;
  [[nodiscard]] Predictions predict(std::span<const double> points, std::size_t count = 1) const override;
  [[nodiscard]] Estimates estimates(std::span<const double> point, std::size_t design) const override;
  void add_point(std::span<const double> values, std::vector<double>& points) const override;

  // The same bound, moved aside by `shift` and with this much noise.
  [[nodiscard]] std::vector<double> blurred(std::span<const double> point, double shift, double noise) const;

 private:
  [[nodiscard]] Fit fit_one(std::span<const double> counts, Effort effort) const;

  BoundKind kind_;
  Design standard_;  // with its probes alone
  Stimulus origins_;
  Stimulus lengths_;
  std::vector<Parameter> parameters_;
  NamedValues fixed_;
  std::vector<BoundForm> forms_;
  std::vector<ProbitTerms> terms_;  // of each form
};

// Appends the log probabilities of the design's probes.
void add_bound_predictions(const Boundary& boundary, const Design& design, Predictions& predictions);

}  // namespace kindred::models
