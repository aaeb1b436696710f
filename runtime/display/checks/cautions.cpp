#include "runtime/display/checks/cautions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/analysis/typicality/typicality.hpp"

namespace kindred {
namespace {

void note_missing_instructions(const Study& study, std::vector<std::string>& cautions) {
  std::vector<Role> met;
  for (const PhasePlan& plan : study.phases) {
    if (plan.instructions.empty() && !plan.scanner && std::ranges::count(met, plan.phase.role) == 0) {
      cautions.push_back(fmt::format(
          R"(The phase "{}" has no "instructions", so its first trial comes without warning.)", plan.phase.name));
    }
    met.push_back(plan.phase.role);
  }
}

void note_small_categories(const Study& study, std::vector<std::string>& cautions) {
  constexpr std::size_t needed = items_needed(DimensionRange().fewest);
  if (study.appearance.set->feature_type != FeatureType::absent) return;
  for (std::size_t category = 0; category < study.categories.size(); ++category) {
    const std::size_t items =
        std::ranges::count(study.cells.front().structure.listed.transfer, category, &Item::category);
    if (items >= needed) continue;
    cautions.push_back(fmt::format(R"(No typicality model can be fitted to "{}". That takes {} items, and it has {}.)",
                                   study.categories[category], needed, items));
  }
}

}  // namespace

std::vector<std::string> cautions_about(const Study& study) {
  std::vector<std::string> cautions;
  note_missing_instructions(study, cautions);
  note_small_categories(study, cautions);
  return cautions;
}

}  // namespace kindred
