#include <fmt/core.h>

#include "runtime/app/output_files.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/plans/plan_report.hpp"
#include "runtime/report/plans/variability_report.hpp"
#include "runtime/report/study/study_report.hpp"
#include "runtime/report/study/typicality_report.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/shipped.hpp"
#include "tools/commands/terminal.hpp"

namespace kindred::commands {

void analyze(const AnalyzeRequest& options) {
  AnalyzeRequest request = options;
  if (!request.map.empty()) request.map = shipped_maps().find(request.map);
  const Findings findings = analyze_study(request, terminal()).findings;
  if (findings.learning) {
    fmt::print(stderr, "{}", report::study_notices(*findings.learning));
    fmt::print("{}\nReport: {}\n", report::study_summary(*findings.learning),
               (options.out / report::report_file).string());
  }
  if (findings.ratings) {
    fmt::print(stderr, "{}", report::typicality_notices(*findings.ratings));
    fmt::print("{}Report: {}\n", report::typicality_summary(*findings.ratings),
               (findings.ratings_folder(options.out) / report::report_file).string());
  }
}

void export_tables(const ExportRequest& options) {
  const auto no_bar = [](const std::string&) { return [](double) {}; };
  fmt::print("{}\n", export_study(options, options.choices.regressors ? terminal() : Observer{no_bar, print_remark}));
}

void plan(const PlanRequest& options) {
  PlanRequest request = options;
  if (!request.map.empty()) request.map = shipped_maps().find(request.map);
  for (std::filesystem::path& design : request.designs) {
    if (request.map.empty() && !std::filesystem::is_directory(design)) design = shipped_studies().find(design);
  }
  const Plan result = plan_study(request, terminal());
  fmt::print("{}Report: {}\n", report::plan_summary(result), (options.out / report::report_file).string());
}

void typicality(const TypicalityRequest& options) {
  const TypicalityResult result = fit_typicality(options, terminal());
  fmt::print(stderr, "{}", report::typicality_notices(result));
  fmt::print("{}Report: {}\n", report::typicality_summary(result), (options.out / report::report_file).string());
}

void variability(const NoiseStudyRequest& options) {
  NoiseStudyRequest request = options;
  for (std::filesystem::path& config : request.configs) config = shipped_studies().find(config);
  const Variability result = study_variability(request, terminal());
  fmt::print("{}Report: {}\n", report::variability_summary(result), (options.out / report::report_file).string());
}

}  // namespace kindred::commands
