#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "runtime/analysis/results.hpp"
#include "runtime/report/document.hpp"

namespace kindred::report {

inline constexpr std::string_view study_report_file = "report.html";

// Where a participant's page goes, relative to the study's. The name is safe on any system, depends on nobody else,
// and differs between any two IDs, even where letter case is ignored.
std::string participant_page(std::string_view id);

Document study_report(const StudyResult& study);
// The head count, and a line for each test with how many of the included participants have each label;
// then the first and last training segments, and the group means.
std::string study_summary(const StudyResult& study);

// Writes the study's page and figures and each participant's and group mean's page, and removes those that an earlier
// analysis left.
void write_reports(const StudyResult& study, const std::filesystem::path& folder);

}  // namespace kindred::report
