#include "runtime/analysis/choices/ideal_bound.hpp"

#include <cmath>

#include "models/core/errors.hpp"
#include "models/fit/apply.hpp"
#include "models/inference/labels.hpp"
#include "models/library/catalogue.hpp"

namespace kindred {

std::optional<models::Boundary> ideal_bound(const Participant& participant, const AnalysisSettings& settings) {
  if (participant.feature_names.size() != 2 || participant.categories.size() != 2 || participant.prototypes.empty() ||
      std::ranges::none_of(models_for(models::Task::categorization, settings), &models::Model::is_bound)) {
    return std::nullopt;
  }
  models::FitRequest request{{{.prototypes = participant.prototypes}}};
  for (const Trial& trial : participant.trials) {
    if (trial.features.empty() || std::ranges::count(participant.categories, trial.category) == 0) continue;
    request.designs.front().probes.push_back({trial.features});
    for (const std::string& category : participant.categories)
      request.counts.push_back(category == trial.category ? 1 : 0);
  }
  std::optional<models::Boundary> best;
  double lowest = HUGE_VAL;
  for (const models::Component& component : models::base_models()) {
    const models::Model model({&component});
    if (!model.is_bound()) continue;
    try {
      model.check_identifiable(request.designs.front());
      const auto fitter = models::fitter_for(model, request);
      const models::Fit fit = fitter->fit(request.counts).front();
      const models::Estimates found = fitter->estimates(fit.point, 0);
      const double bic = models::bic(fit.loss, found.free_parameters, request.counts.size() / 2.0);
      if (bic >= lowest - 2 * models::fit_accuracy) continue;
      lowest = bic;
      best = model.own_way()->boundary(found.named(), 2);
    } catch (const InputError&) {
      continue;  // the items do not suit this kind
    }
  }
  return best;
}

}  // namespace kindred
