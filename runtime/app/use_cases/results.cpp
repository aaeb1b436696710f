#include <fmt/core.h>

#include "runtime/analysis/study/regressors.hpp"
#include "runtime/app/output_files.hpp"
#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/common/files.hpp"
#include "runtime/display/checks/prototype_pictures.hpp"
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
    return read_inputs(request.inputs, request.settings, request.version, request.config, TrialColumns::analysed);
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

TypicalityResult fit_typicality(const TypicalityRequest& request, const Observer& observer) {
  TypicalityResult result =
      request.data.empty() ? typicality_of_files(request, observer) : typicality_of_study(request, observer);
  report::write_findings({.ratings = result}, request.out);
  return result;
}

}  // namespace kindred
