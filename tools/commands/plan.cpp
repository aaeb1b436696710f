#include "runtime/planning/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/files.hpp"
#include "runtime/planning/improved_design.hpp"
#include "runtime/planning/improvement.hpp"
#include "runtime/planning/plan_tables.hpp"
#include "runtime/report/html.hpp"
#include "runtime/report/plan_report.hpp"
#include "runtime/storage/export.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/progress_bar.hpp"

namespace kindred::commands {
namespace {

namespace plan_file {
constexpr std::string_view report = "report.html";
constexpr std::string_view labels = "recovery.csv";
constexpr std::string_view parameters = "parameters.csv";
constexpr std::string_view label_growth = "recovery_by_length.csv";
constexpr std::string_view parameter_growth = "parameters_by_length.csv";
constexpr std::string_view improved_labels = "recovery_improved.csv";
constexpr std::string_view improved_parameters = "parameters_improved.csv";
}  // namespace plan_file

void prepare_plan_folder(const PlanOptions& options, const DesignSet& designs) {
  std::vector<std::string_view> names{
      plan_file::report,           plan_file::labels,          plan_file::parameters,         plan_file::label_growth,
      plan_file::parameter_growth, plan_file::improved_labels, plan_file::improved_parameters};
  if (options.improve) names.insert(names.end(), {"design_improved.csv", "design_improved.json"});
  prepare_output(options.out, names, designs.inputs);
}

void write_plan(const Plan& plan, const std::filesystem::path& out) {
  replace_file(out / plan_file::labels, recovery_csv(plan, {&plan.given, 1}));
  replace_file(out / plan_file::parameters, parameter_recovery_csv(plan, {&plan.given, 1}));
  replace_file(out / plan_file::label_growth, recovery_csv(plan, plan.growth));
  replace_file(out / plan_file::parameter_growth, parameter_recovery_csv(plan, plan.growth));
  if (plan.improved) {
    replace_file(out / plan_file::improved_labels, recovery_csv(plan, {&*plan.improved, 1}));
    replace_file(out / plan_file::improved_parameters, parameter_recovery_csv(plan, {&*plan.improved, 1}));
  } else {  // an earlier plan's would be taken for this one's
    std::filesystem::remove(out / plan_file::improved_labels);
    std::filesystem::remove(out / plan_file::improved_parameters);
  }
  replace_file(out / plan_file::report, report::to_html(report::plan_report(plan)));
}

}  // namespace

void plan(const PlanOptions& options) {
  const SensitivityRange c = options.c ? parse_sensitivity_range(*options.c) : SensitivityRange();
  DesignRequest request{.phase = options.phase == name_of(Role::recognition) ? Role::recognition : Role::categorization,
                        .overrides = with_planning_defaults(options.settings)};
  request.per_condition = std::min(request.per_condition, options.participants.value_or(request.per_condition));
  const DesignSet designs = read_designs(options.design, request);
  prepare_plan_folder(options, designs);
  for (const std::string& notice : designs.notices) fmt::print(stderr, "Notice: {}\n", notice);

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
  write_plan(result, options.out);
  fmt::print("{}Report: {}\n", report::plan_summary(result), (options.out / plan_file::report).string());
}

}  // namespace kindred::commands
