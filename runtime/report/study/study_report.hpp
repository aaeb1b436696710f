#pragma once

#include <string>
#include <string_view>

#include "runtime/analysis/results.hpp"
#include "runtime/planning/own_recovery.hpp"
#include "runtime/report/document/document.hpp"

namespace kindred::report {

// Where a participant's page goes, relative to the study's. The name is safe on any system, depends on nobody else,
// and differs between any two IDs, even where letter case is ignored.
std::string participant_page(std::string_view id);
std::string page_name(const ParticipantResult& result);  // a participant's or a group mean's

Document study_report(const StudyResult& study, std::span<const OwnRecovery> recovery = {});
// The head count, and a line for each test with how many of the included participants have each label;
// then the first and last training segments, and the group means.
std::string study_summary(const StudyResult& study);

}  // namespace kindred::report
