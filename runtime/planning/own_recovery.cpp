#include "runtime/planning/own_recovery.hpp"

#include <algorithm>
#include <map>

#include "runtime/analysis/choices/model_choice.hpp"
#include "runtime/analysis/choices/verdict.hpp"
#include "runtime/common/files.hpp"

namespace kindred {
namespace {

constexpr std::size_t fewest_participants = 5;
constexpr std::size_t simulated_of_each_kind = 30;

DesignSet own_designs(const StudyResult& study, const std::string& task, Role role) {
  DesignSet set{.settings = study.settings};
  set.settings.permutations = 0;
  set.settings.simulations = std::min<std::size_t>(set.settings.simulations, 50);
  // By checksum, for the input's order must leave no trace, and no condition may come first by its IDs.
  std::map<std::string, const Participant*> takers;
  for (const ParticipantResult& result : study.participants) {
    const auto has_verdict = [&](const PhaseResult& test) { return test.role == role && test.verdict; };
    if (result.participant.task == task && result.excluded.empty() && std::ranges::any_of(result.phases, has_verdict))
      takers[checksum(result.participant.id)] = &result.participant;
  }
  for (const auto& [order, taker] : takers) {
    if (set.designs.size() == simulated_of_each_kind) break;
    std::optional<PlannedDesign> design = design_of(*taker, role, set.settings);
    if (!design || design->test.adaptive) continue;
    design->condition.clear();
    set.designs.push_back(std::move(*design));
  }
  if (set.designs.empty()) return set;
  const std::vector<std::string> kinds = candidate_names(set.designs.front().test, set.settings);
  std::erase_if(set.designs, [&](const PlannedDesign& design) {
    return candidate_names(design.test, set.settings) != kinds || !why_no_label(design.test, set.settings).empty();
  });
  return set;
}

}  // namespace

std::vector<OwnRecovery> own_recovery(const StudyResult& study, const Progress& progress) {
  std::vector<OwnRecovery> all;
  for (const std::string& task : roster_of(study).tasks()) {
    for (const Role role : {Role::categorization, Role::recognition}) {
      const DesignSet set = own_designs(study, task, role);
      if (set.designs.size() < fewest_participants) continue;
      const RecoveryRequest request{simulated_of_each_kind, typical_sensitivity(set), 1, "own design"};
      all.push_back({task, set.designs.front().test.title(), score_designs(set, request, progress).all});
      break;
    }
  }
  return all;
}

}  // namespace kindred
