#include <fmt/core.h>

#include <algorithm>

#include "models/core/errors.hpp"
#include "runtime/analysis/choices/verdict.hpp"
#include "runtime/app/output_files.hpp"
#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/planning/improved_design.hpp"
#include "runtime/planning/improvement.hpp"

namespace kindred {

Plan plan_study(const PlanRequest& request, const Observer& observer) {
  DesignRequest wanted = planning_request(request.phase, request.settings, request.participants);
  wanted.task = request.task;
  wanted.map = request.map;
  const DesignSet designs = read_designs(request.designs, wanted);
  if (request.improve && designs.designs.front().test.role == Role::learning)
    throw InputError("--improve chooses test items for models that do not learn. Leave the others out of --models.");
  const SensitivityRange c = request.c ? *request.c : typical_sensitivity(designs);
  std::optional<ConditionShares> shares;
  if (!request.shares.empty()) {
    if (designs.settings.simulations == 0) throw InputError("--shares needs verdicts. Leave --simulations above 0.");
    shares = parse_shares(request.shares, candidate_names(designs.designs.front().test, designs.settings));
  }
  report::prepare_plan_folder(request.out, designs, request.improve);
  for (const std::string& notice : designs.notices) observer.tell({Remark::Kind::notice, notice});

  // The search comes first, so that a design which it cannot take is refused at once.
  std::optional<DesignSet> improved;
  if (request.improve) {
    models::Workers workers(designs.settings.threads);
    improved = improve_designs(designs,
                               {!request.drop_old, !request.unbalanced, !request.no_boundary, c,
                                request.training ? std::optional(request.training_rules) : std::nullopt},
                               workers, observer.stage("Choosing items"));
  }
  Plan plan = make_plan(designs, request.participants, c, observer.stage("Simulating"));
  if (improved) {
    score_improvement(plan, *improved, observer.stage("Scoring the new items"));
    const WrittenDesign written = write_improved_design(*improved, request.out);
    for (const std::filesystem::path& file : written.files)
      plan.improvement_notes.push_back(fmt::format("Saved as {}.", file.filename().string()));
    std::ranges::copy(written.notices, std::back_inserter(plan.improvement_notes));
  }
  if (shares) {
    plan.sample_size = sample_size((plan.improved ? *plan.improved : plan.given).all, *shares, designs.settings,
                                   observer.stage("Simulating studies"));
  }
  report::write_plan(plan, request.out);
  return plan;
}

Variability study_variability(const NoiseStudyRequest& request, const Observer& observer) {
  Variability result = prepare_variability(request.configs, request);
  report::prepare_variability_folder(request.out, result);
  simulate_variability(result, observer.stage("Simulating"));
  for (const std::string& notice : result.notices) observer.tell({Remark::Kind::notice, notice});
  report::write_variability(result, request.out);
  return result;
}

}  // namespace kindred
