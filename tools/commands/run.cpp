#include "models/core/errors.hpp"
#include "runtime/console/report_window.hpp"
#include "tools/commands/commands.hpp"
#include "tools/commands/shipped.hpp"
#include "tools/commands/terminal.hpp"

namespace kindred::commands {
namespace {

using Said = Remark::Kind;

// A session can go on when its study's file is gone, so a name that leads nowhere is not yet a mistake then.
std::filesystem::path config_of(const RunOptions& options, const Observer& observer) {
  try {
    return shipped_studies().find(options.config);
  } catch (const InputError& error) {
    if (!options.resume) throw;
    observer.tell({Said::notice, error.what()});
    return options.config.has_extension() ? options.config : std::filesystem::path(options.config) += ".json";
  }
}

void run_observed(RunOptions options, const Observer& observer) {
  options.config = config_of(options, observer);
  const RunResult result = run_participant(options, observer);
  if (result.report_asked_for) show_report(*result.report_asked_for);
  if (!result.all_saved) {
    throw std::runtime_error(
        "The session's journal is safe, but see the warnings above. A failed backup is tried again at the study's next "
        "run.");
  }
}

}  // namespace

void run(const RunOptions& options) {
  observe(options.json, [&](const Observer& observer) { run_observed(options, observer); });
}

}  // namespace kindred::commands
