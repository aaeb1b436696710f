#pragma once

#include <filesystem>
#include <string_view>

#include "runtime/app/findings.hpp"
#include "runtime/planning/plan.hpp"
#include "runtime/planning/variability.hpp"

// The files that each kind of run writes. Preparing their folder comes before the long work, and throws InputError if
// it cannot be written to or if a file that is not Kindred's to replace has a name that the run may need.
namespace kindred::report {

inline constexpr std::string_view report_file = "report.html";
inline constexpr std::string_view ratings_subfolder = "typicality";  // where a study has learning too

void prepare_analysis_folder(const std::filesystem::path& out, std::span<const InputFile> inputs,
                             std::span<const Participant> participants = {});
void prepare_typicality_folder(const std::filesystem::path& out, std::span<const InputFile> inputs,
                               const std::filesystem::path& within = {});
void write_findings(const Findings& findings, const std::filesystem::path& out);

void prepare_plan_folder(const std::filesystem::path& out, const DesignSet& designs, bool improving);
void write_plan(const Plan& plan, const std::filesystem::path& out);

void prepare_variability_folder(const std::filesystem::path& out, const Variability& variability);
void write_variability(const Variability& variability, const std::filesystem::path& out);

}  // namespace kindred::report
