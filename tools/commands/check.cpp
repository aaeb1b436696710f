#include <fmt/core.h>

#include <algorithm>

#include "runtime/design/schedule/study.hpp"
#include "runtime/design/schedule/summary.hpp"
#include "runtime/display/checks/cautions.hpp"
#include "runtime/display/checks/screen_check.hpp"
#include "runtime/display/checks/study_sheet.hpp"
#include "runtime/planning/designs.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/shipped.hpp"

namespace kindred::commands {

void check(const CheckOptions& options) {
  const Study study = load_study(shipped_studies().find(options.config));
  check_analysis(study);
  check_screens(study);
  fmt::print("{}", summary_of(study));
  const std::filesystem::path sheet = options.out / (study.name + "-stimuli.png");
  std::vector<SheetGroup> groups;
  for (const Cell& cell : study.cells) std::ranges::move(sheet_groups(study, cell), std::back_inserter(groups));
  write_stimulus_sheet(study.appearance.set, groups, sheet, typeface_of(study.language, study.files));
  fmt::print("\nNo mistakes found. The stimuli are drawn in {}\n", std::filesystem::absolute(sheet).string());
  std::fflush(stdout);
  for (const std::string& caution : cautions_about(study)) fmt::print(stderr, "Notice: {}\n", caution);
}

}  // namespace kindred::commands
