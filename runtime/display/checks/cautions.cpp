#include "runtime/display/checks/cautions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/display/paint/picture_file.hpp"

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
  constexpr std::ptrdiff_t fewest_for_a_plane = 5;
  if (study.appearance.set.kind != StimulusSet::Kind::named) return;
  for (std::size_t category = 0; category < study.categories.size(); ++category) {
    const auto items = std::ranges::count(study.cells.front().structure.listed.transfer, category, &Item::category);
    if (items >= fewest_for_a_plane) continue;
    cautions.push_back(fmt::format(R"(No typicality model can be fitted to "{}". That takes {} items, and it has {}.)",
                                   study.categories[category], fewest_for_a_plane, items));
  }
}

// A picture's outline can give its category away.
void note_odd_shape(const StimulusSet& set, std::vector<std::string>& cautions) {
  if (set.kind != StimulusSet::Kind::layers || !set.layers.empty()) return;
  const auto excess_width = [&](const StimulusFile& file) {
    const Surface picture = picture_in_square(set.folder / file.name, file.contents, 100);
    return picture->w - picture->h;
  };
  const int first = excess_width(set.files.front());
  const auto odd = std::ranges::find_if(
      set.files, [&](const StimulusFile& file) { return std::abs(excess_width(file) - first) > 2; });
  if (odd == set.files.end()) return;
  cautions.push_back(fmt::format("{} and {} differ in shape, so they are drawn at different sizes. Crop them alike.",
                                 set.files.front().name, odd->name));
}

}  // namespace

std::vector<std::string> cautions_about(const Study& study) {
  std::vector<std::string> cautions;
  note_missing_instructions(study, cautions);
  note_small_categories(study, cautions);
  note_odd_shape(study.appearance.set, cautions);
  return cautions;
}

}  // namespace kindred
