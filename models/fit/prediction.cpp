#include "models/fit/prediction.hpp"

namespace kindred::models {

Predictions predict(Formula formula, NamedValues parameters) {
  const Problem problem({{std::move(formula), std::move(parameters)}}, 0, Loss::nll, Problem::Units::as_given);
  if (!problem.coordinates().empty()) throw std::invalid_argument("A prediction needs a value for every parameter");
  return make_kernel(problem, Precision::exact)->predict({}, 1);
}

}  // namespace kindred::models
