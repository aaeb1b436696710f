#include <fmt/core.h>

#include "models/core/errors.hpp"
#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/common/files.hpp"
#include "runtime/common/names.hpp"
#include "runtime/design/outline/summary.hpp"
#include "runtime/display/checks/screen_check.hpp"
#include "runtime/display/checks/study_sheet.hpp"
#include "runtime/planning/analysis_checks.hpp"
#include "runtime/storage/export/output_folder.hpp"

namespace kindred {
namespace fs = std::filesystem;

fs::path create_study(const NewStudyRequest& request) {
  const auto& [shipped, folder, name] = request;
  if (name.empty() || safe_folder_name(name) != name) {
    throw InputError("Give the new study a name of letters, digits, hyphens and underscores.");
  }
  const auto entry = [](const std::string& value) { return "\"name\": " + Json(value).compact(); };
  std::string config = read_file(shipped);
  const std::string old_entry = entry(Json::read(shipped).at("name").text());
  config.replace(config.find(old_entry), old_entry.size(), entry(name));

  fs::path file = folder / (name + ".json");
  if (!folder.empty() && !fs::is_directory(folder))
    throw InputError(fmt::format("{}: cannot be made, as there is no such folder. Make it first.", file.string()));
  // A shipped study's tables and pictures are in a folder named after it, and so are the copy's.
  const std::string old_files = shipped.stem().string() + "-files/";
  const std::string new_files = name + "-files/";
  for (auto at = config.find(old_files); at != std::string::npos; at = config.find(old_files, at + new_files.size()))
    config.replace(at, old_files.size(), new_files);
  if (!write_if_absent(file, config))
    throw InputError(
        fmt::format("{}: cannot be made, as it exists already. Choose another name or folder.", file.string()));
  write_if_absent(folder / schema_file_name, read_file(shipped.parent_path() / schema_file_name));
  std::error_code has_none;
  for (const fs::directory_entry& part : fs::directory_iterator(shipped.parent_path() / old_files, has_none)) {
    fs::create_directories(folder / new_files);
    write_if_absent(folder / new_files / part.path().filename(), read_file(part));
  }
  return file;
}

CheckedStudy check_study(const CheckRequest& request, const Observer& observer) {
  const Study study = load_study(request.config);
  check_analysis(study);
  const std::vector<std::string> cautions = check_screens(study, observer.stage("Reading the pictures"));
  CheckedStudy checked{study, summary_of(study), cautions};
  if (!request.sheet_folder) return checked;
  checked.sheet = *request.sheet_folder / (study.name + "-stimuli.png");
  write_stimulus_sheet(study.stimulus_sets, sheet_groups(study), checked.sheet,
                       typeface_of(study.cells.front().language, study.files), observer.stage("Drawing the sheet"));
  return checked;
}

}  // namespace kindred
