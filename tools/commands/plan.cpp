#include "runtime/planning/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/app/output_files.hpp"
#include "runtime/planning/improved_design.hpp"
#include "runtime/planning/improvement.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/plans/plan_report.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/progress_bar.hpp"
#include "tools/commands/shipped.hpp"

namespace kindred::commands {

void plan(const PlanOptions& options) {
  const Role phase = options.phase == name_of(Role::recognition) ? Role::recognition : Role::categorization;
  const std::filesystem::path design =
      std::filesystem::is_directory(options.design) ? options.design : shipped_studies().find(options.design);
  const DesignSet designs = read_designs(design, planning_request(phase, options.settings, options.participants));
  const SensitivityRange c = options.c ? parse_sensitivity_range(*options.c) : typical_sensitivity(designs);
  report::prepare_plan_folder(options.out, designs, options.improve);
  fmt::print(stderr, "{}", report::plain_notices(designs.notices));

  // The search comes first, so that a design which it cannot take is refused at once.
  std::optional<DesignSet> improved;
  if (options.improve) {
    models::Workers workers(designs.settings.threads);
    improved = improve_designs(designs, {!options.drop_old, !options.unbalanced, !options.no_boundary, c}, workers,
                               progress_bar("Choosing items"));
  }
  Plan result = make_plan(designs, options.participants, c, progress_bar("Simulating"));
  if (improved) {
    score_improvement(result, *improved, progress_bar("Scoring the new items"));
    const WrittenDesign written = write_improved_design(*improved, options.out);
    for (const std::filesystem::path& file : written.files)
      result.improvement_notes.push_back(fmt::format("Saved as {}.", file.filename().string()));
    std::ranges::copy(written.notices, std::back_inserter(result.improvement_notes));
  }
  report::write_plan(result, options.out);
  fmt::print("{}Report: {}\n", report::plan_summary(result), (options.out / report::report_file).string());
}

}  // namespace kindred::commands
