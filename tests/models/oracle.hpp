#pragma once

#include <map>
#include <string>

#include "models/core/design.hpp"

// The models as the papers write them, one number at a time. It shares no code with the kernels that it checks.
namespace kindred::oracle {

using Real = long double;
using Values = std::map<std::string, double>;

struct Prediction {
  std::vector<Real> log_probabilities;  // laid out as Counts
  std::vector<Real> log_similarities;   // one for each probe, summed over the categories
  std::vector<bool> vanishes;           // for each probe, whether a similarity is 0, which has no logarithm

  [[nodiscard]] Real nll(std::span<const double> counts) const;
  // Over the first response's proportions if there are two responses, otherwise over all.
  [[nodiscard]] Real ssd(std::span<const double> counts) const;
};

// Throws std::out_of_range for a model or modifier whose formula is not written here yet.
Prediction predict(const std::string& model, const models::Design& design, const Values& values);

}  // namespace kindred::oracle
