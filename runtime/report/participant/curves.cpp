#include "runtime/report/participant/curves.hpp"

#include <algorithm>

#include "runtime/data/item_facts.hpp"

namespace kindred::report {

std::vector<Scored> curves_for(const ParticipantResult& result) {
  const ItemFacts facts(result.participant);
  if (facts.has_mixed_feedback()) return {Scored::right, Scored::best};
  const auto trains_exception = [&](const Trial& trial) {
    return trial.role == Role::training && facts.is_exception(trial);
  };
  if (!std::ranges::all_of(result.phases, is_test, &PhaseResult::role) &&
      std::ranges::any_of(result.participant.trials, trains_exception)) {
    return {Scored::right, Scored::typical, Scored::exceptions};
  }
  return {Scored::right};
}

std::string_view title_of(Scored scored) {
  if (scored == Scored::best) return "Best answers";
  return scored == Scored::exceptions ? "Exceptions" : "Typical items";
}

std::string_view meaning_of(Scored scored) {
  if (scored == Scored::best) return "An item's best answer is its commonest feedback, whatever came that time.";
  return scored == Scored::exceptions ? "These items lie nearer to another category's prototype than to their own."
                                      : "These are all the items but the exceptions.";
}

}  // namespace kindred::report
