#pragma once

#include "models/fit/kernel.hpp"

namespace kindred::models {

// A distribution over a problem's points. Weights and biases come from flat Dirichlet distributions, and sensitivities
// are in units of the features' ranges.
class Prior {
 public:
  enum class Breadth {
    typical,  // as simulated participants; thresholds give the rate of each response in `counts`
    broad     // for Bayes factors; of `counts`, only the number of trials matters
  };
  Prior(const Problem& problem, Breadth breadth, std::span<const double> counts);

  [[nodiscard]] std::size_t dimensions() const { return problem_.coordinates().size() + 1; }
  // What the model predicts at each point, given as dimensions() independent numbers, uniform between 0 and 1.
  Predictions predict(std::span<const double> uniforms);

 private:
  [[nodiscard]] double value(const Parameter& parameter, double high, double uniform) const;
  void add_point(std::span<const double> uniforms, std::vector<double>& points) const;

  Problem problem_;
  Breadth breadth_;
  Counts rates_;
  std::vector<Parameter> parameters_;  // behind each coordinate; the last is the sensitivity of merged attention
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace kindred::models
