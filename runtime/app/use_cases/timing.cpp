#include <fmt/core.h>

#include "runtime/app/use_cases/use_cases.hpp"
#include "runtime/common/names.hpp"
#include "runtime/common/version.hpp"
#include "runtime/display/window/timing_report.hpp"
#include "runtime/report/document/html.hpp"
#include "runtime/storage/export/output_folder.hpp"
#include "runtime/storage/sessions/study_folder.hpp"

namespace kindred {

void check_timing(const TimingRequest& request, const Observer& observer) {
  const std::filesystem::path profile_file = pc_profile_file();
  const PcProfile profile = load_pc_profile(profile_file);
  constexpr std::string_view folder = "timing-checks";
  StudyFolder(request.data, folder).require_room();
  const TimingCheck check = measure_timing(profile, request.photodiode);
  observer.tell({Remark::Kind::result, fmt::format("Profile:  {}{}\n{}", profile_file.string(),
                                                   exists(profile_file) ? "" : " (none yet)", timing_verdict(check))});

  std::string name = utc_date();
  std::string occasion = fmt::format("{:.10} at {} UTC, with Kindred {}", name, name.substr(11, 5), program_version());
  std::erase(name, ':');
  if (!profile.id_prefix.empty()) {
    name += '-' + safe_folder_name(profile.id_prefix);
    occasion += ", on the PC with the ID prefix " + profile.id_prefix;
  }
  const std::filesystem::path file = request.data / folder / (name + ".html");
  if (!write_if_absent(file, report::to_html(timing_report(check, occasion)))) {
    throw std::runtime_error(fmt::format("{}: another check has just written this. Run yours again.", file.string()));
  }
  observer.tell({Remark::Kind::result, "The report is " + file.string()});
}

}  // namespace kindred
