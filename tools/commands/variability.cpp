#include "runtime/planning/variability.hpp"

#include <fmt/core.h>

#include "runtime/app/output_files.hpp"
#include "runtime/report/document/notices.hpp"
#include "runtime/report/plans/variability_report.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/shipped.hpp"
#include "tools/commands/terminal.hpp"

namespace kindred::commands {

void variability(const VariabilityOptions& options) {
  std::vector<std::filesystem::path> configs = options.configs;
  for (std::filesystem::path& config : configs) config = shipped_studies().find(config);
  Variability result = prepare_variability(configs, {options.runs, options.seed, options.threads});
  report::prepare_variability_folder(options.out, result);
  simulate_variability(result, progress_bar("Simulating"));
  fmt::print(stderr, "{}", report::plain_notices(result.notices));
  report::write_variability(result, options.out);
  fmt::print("{}Report: {}\n", report::variability_summary(result), (options.out / report::report_file).string());
}

}  // namespace kindred::commands
