#include <fmt/core.h>

#include "runtime/analysis/choices/verdict.hpp"
#include "runtime/analysis/study/regressors.hpp"
#include "runtime/app/output_files.hpp"
#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/common/files.hpp"
#include "runtime/display/checks/prototype_pictures.hpp"
#include "runtime/planning/improved_design.hpp"
#include "runtime/planning/improvement.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/storage/export/output_folder.hpp"
#include "runtime/storage/import/import_summary.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "runtime/storage/import/maps/draft_map.hpp"
#include "runtime/storage/import/maps/mapped_tables.hpp"

namespace kindred {
namespace {

Dataset read_or_draft(const AnalyzeRequest& request) {
  try {
    return read_inputs(request.inputs, request.settings, request.version, request.config);
  } catch (const ForeignTable& table) {
    const std::filesystem::path draft = request.out / "draft-map.json";
    // One that is there already may have been filled in.
    std::vector files(std::ranges::find(request.inputs, table.file), request.inputs.end());
    std::erase_if(files, [&](const std::filesystem::path& file) { return file.extension() != table.file.extension(); });
    write_if_absent(draft, draft_map(files.empty() ? std::vector{table.file} : files));
    throw InputError(
        fmt::format("{}\nTo use the table as it is, check the guesses in {}, fill in the rest, and add --map with "
                    "that file. Or use the console's Import page.",
                    table.what(), draft.string()));
  }
}

TypicalityResult typicality_of_study(const TypicalityRequest& request, const Observer& observer) {
  const Dataset data = read_inputs(request.data, request.settings, request.version);
  if (!has_item_ratings(data)) {
    throw InputError(fmt::format(
        "{}: there are no typicality or similarity ratings here. For category learning, use kindred analyze.",
        request.data.front().string()));
  }
  report::prepare_typicality_folder(request.out, data.inputs);
  return analyze_typicality(data, request.settings, observer.stage("Fitting"), request.fitting);
}

TypicalityResult typicality_of_files(const TypicalityRequest& request, const Observer& observer) {
  if (request.files.similarities.empty())
    throw InputError("Give a study's data folder, or --similarity FILE and --ratings FILE.");
  TypicalitySettings settings = request.fitting;
  settings.take(parse_settings(request.settings), request.settings);
  RatingData data = read_rating_files(request.files);
  report::prepare_typicality_folder(request.out, data.inputs);
  return analyze_typicality(std::move(data), settings, observer.stage("Fitting"));
}

}  // namespace

StudyAnalysis analyze_study(const AnalyzeRequest& request, const Observer& observer) {
  parse_settings(request.settings);  // a mistyped option is reported before anything is read or made
  Dataset data = request.map.empty() ? read_or_draft(request) : read_with_map(request.inputs, request.map);
  const std::string settings = settings_summary(data, request.settings);
  observer.tell({Remark::Kind::aside, import_summary(data) + settings});
  return {analyze_into(request.out, std::move(data), request.settings, observer.stage("Fitting"), draw_prototypes),
          settings};
}

std::string export_study(const ExportRequest& request, const Observer& observer) {
  Dataset data = read_inputs({&request.data, 1}, {}, "all", request.config);
  for (const std::string& notice : data.notices) observer.tell({Remark::Kind::notice, notice});
  if (request.choices.format == ExportFormat::csv) observer.tell({Remark::Kind::aside, settings_summary(data)});
  if (request.choices.regressors) add_regressors(data, observer.stage("Fitting"));
  observer.stage("Exporting")(0);  // the last chance to interrupt
  write_export(data, request.out, request.choices);
  return fmt::format("Exported {} to {}",
                     report::people(Roster(data.participants).people(), data.participants.at(0).origin),
                     request.out.string());
}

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

TypicalityResult fit_typicality(const TypicalityRequest& request, const Observer& observer) {
  TypicalityResult result =
      request.data.empty() ? typicality_of_files(request, observer) : typicality_of_study(request, observer);
  report::write_findings({.ratings = result}, request.out);
  return result;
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
