#include "models/fit/apply.hpp"

#include "models/fit/search.hpp"

namespace kindred::models {

Problem problem_for(const Model& model, const FitRequest& request) {
  std::vector<Part> parts;
  parts.reserve(request.designs.size());
  for (const Design& design : request.designs) parts.push_back({model.formula(design), request.fixed});
  return {std::move(parts), request.max_c, request.loss};
}

std::unique_ptr<Fitter> fitter_for(const Model& model, const FitRequest& request) {
  if (model.own_way()) return model.own_way()->fitter(request);
  return std::make_unique<Search>(problem_for(model, request), request.counts);
}

Predictions predict(const Model& model, const Design& design, const NamedValues& parameters) {
  if (model.own_way()) return model.own_way()->predict(design, parameters);
  const Problem problem({{model.formula(design), parameters}}, 0, Loss::nll, Problem::Units::as_given);
  if (!problem.coordinates().empty()) throw std::invalid_argument("A prediction needs a value for every parameter");
  const auto kernel = make_kernel(problem, Precision::exact);
  return {kernel->log_probabilities({}, 1), kernel->log_similarities({})};
}

}  // namespace kindred::models
