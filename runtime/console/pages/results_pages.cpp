#include <fmt/core.h>

#include <algorithm>

#include "runtime/common/text.hpp"
#include "runtime/console/pages/pages.hpp"
#include "runtime/console/pages/version_list.hpp"
#include "runtime/console/widgets.hpp"

namespace kindred::console {
namespace {

// Empty while there is only one.
std::string version_choice(const std::vector<ListedSession>& sessions, Forms& forms) {
  std::vector<ListedVersion> versions = versions_of(sessions);
  if (versions.size() < 2) return "";
  versions.push_back({"all", "All versions together"});
  std::vector<std::string> options(versions.size());
  std::ranges::transform(versions, options.begin(), &ListedVersion::description);
  ui::choice("The experiment has changed. Which version? The latest is first.", forms.version, options, 460);
  return versions[forms.version].name;
}

// Learning models need no test.
bool has_labels_to_plan(const Study& study) {
  const auto tests_by_choice = [](const PhasePlan& plan) {
    return plan.phase.role != Role::training && plan.phase.task.as<tasks::Choose>() != nullptr;
  };
  const auto has_such_test = [&](const kindred::Cell& cell) {
    return std::ranges::any_of(cell.tasks.front().phases, tests_by_choice);
  };
  return std::ranges::any_of(study.cells, has_such_test) || !sequence_models(parse_settings(study.analysis)).empty();
}

}  // namespace

void analyse_page(Console& console, Forms& forms) {
  const ChosenStudy& chosen = console.state().chosen;
  ui::title("Analyse the study", "Fits the models to every participant, and writes the tables and reports.");
  ui::folder_field("Save in this folder", forms.analysis_out, 620);
  const std::string version = version_choice(chosen.sessions, forms);
  if (ui::main_button("Analyse", console.task() == nullptr))
    console.analyse(forms.analysis_out, version, forms.settings.changes);
  ui::heading("For this analysis");
  ui::hint("These start as the study's own. To change them for good, use Analysis on the Build page.");
  settings_form(forms.settings, chosen.study ? chosen.study->analysis : SettingTexts());
}

void export_page(Console& console, Forms& forms) {
  ui::title("Export", "Writes every trial, with a data dictionary, for other programs.");
  ui::folder_field("Save in this folder", forms.export_out, 620);
  ui::choice("Format", forms.format, {"CSV: R, pandas, JASP, Excel", "BIDS"});
  ui::tick("Include identifying details", forms.identifying);
  ui::tick("Fit the models, and add their values for each trial (regressors)", forms.regressors);
  const std::string format = forms.format == 0 ? "csv" : "bids";
  ui::hint("The files go into its subfolder " + format + ".");
  if (ui::main_button("Export", console.task() == nullptr)) {
    console.export_data(std::filesystem::path(forms.export_out) / format,
                        {static_cast<ExportFormat>(forms.format), forms.identifying, forms.regressors});
  }
}

void planner_page(Console& console, Forms& forms) {
  constexpr std::size_t quick_people = 20;
  ui::title("Plan the study",
            "Simulates people of known strategy, to show how often this design gives the right verdict.");
  if (const auto& study = console.state().chosen.study; study && !has_labels_to_plan(*study)) {
    ui::line("Only tests that are answered by choices get a label, and this study has none.");
    return;
  }
  ui::folder_field("Save in this folder", forms.plan_out, 620);
  ui::choice("Test", forms.plan_phase, {"Categorization", "Recognition"});
  ui::choice("Simulated people", forms.plan_size, {"Enough for firm figures", "A few, for a quick look"});
  ui::tick("Also search for better test items, and save a copy of the study with them in that folder", forms.improve);
  if (forms.improve) ui::tick("And for better training items", forms.improve_training);
  if (ui::main_button("Simulate", console.task() == nullptr)) {
    console.plan({.out = forms.plan_out,
                  .phase = forms.plan_phase == 0 ? Role::categorization : Role::recognition,
                  .participants = forms.plan_size == 0 ? std::nullopt : std::optional(quick_people),
                  .improve = forms.improve,
                  .training = forms.improve && forms.improve_training});
  }
}

}  // namespace kindred::console
