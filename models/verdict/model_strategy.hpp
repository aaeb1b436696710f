#pragma once

#include "models/core/model.hpp"
#include "models/verdict/strategy.hpp"

namespace kindred::models {

// A model as people use it: with lapses, and perhaps with its usual modifier. docs/verdict.md gives the priors.
class ModelStrategy final : public Strategy {
 public:
  ModelStrategy(const Model& model, const FitRequest& request);  // of one design

  [[nodiscard]] std::size_t dimensions() const override { return dimensions_; }
  [[nodiscard]] std::vector<double> probabilities(std::span<const double> points) const override;

  // The model's, with the usual modifier's, and then `lapse` unless the model guesses already.
  [[nodiscard]] std::vector<Parameter> parameters() const;
  // Their values at each point, in the data's own units.
  [[nodiscard]] std::vector<std::vector<double>> values(std::span<const double> points) const;

 private:
  struct Draw {
    std::vector<double> values;  // of `parameters_`, in standard units
    double threshold = 0.5;      // its quantile
    double lapse = 0;
  };
  [[nodiscard]] Score prior_factor() const override;
  [[nodiscard]] Draw draw_at(std::span<const double> point) const;
  [[nodiscard]] double value_at(const Parameter& parameter, double uniform) const;
  [[nodiscard]] std::vector<double> log_probabilities(std::span<const Draw> draws) const;
  [[nodiscard]] bool is_free(const Parameter& parameter) const { return !request_.fixed.contains(parameter.name); }

  FitRequest request_;
  bool learns_;
  std::vector<Parameter> parameters_;
  std::string usual_modifier_;  // the name of its parameter, if it was added
  std::unique_ptr<Fitter> fitter_;
  double sensitivity_centre_ = 0;
  double sensitivity_spread_ = 0;
  std::optional<std::size_t> threshold_;  // among the parameters, if it is free
  std::optional<std::size_t> guess_;      // likewise
  bool adds_lapses_ = true;               // unless the model's own guessing does
  std::size_t dimensions_ = 2;
};

}  // namespace kindred::models
