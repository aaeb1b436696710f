#include <fmt/core.h>

#include "tools/commands/commands.hpp"
#include "tools/commands/shipped.hpp"
#include "tools/commands/terminal.hpp"

namespace kindred::commands {

void new_study(const NewOptions& options) {
  const std::filesystem::path name =
      options.name.extension() == ".json" ? options.name.stem() : options.name.filename();
  const std::filesystem::path file =
      create_study({shipped_studies().file(options.from), options.name.parent_path(), name.string()});
  fmt::print(
      "Made {}. Edit it as text: `kindred manual config` explains every key, and `kindred check` finds mistakes.\n",
      file.string());
}

void check(const CheckRequest& options) {
  const CheckedStudy checked =
      check_study({shipped_studies().find(options.config), options.sheet_folder.value_or("")}, terminal());
  print_remark({Remark::Kind::result,
                fmt::format("{}\nNo mistakes found. The stimuli are drawn in {}", plain_text(checked.summary),
                            std::filesystem::absolute(checked.sheet).string())});
  for (const std::string& caution : checked.cautions) print_remark({Remark::Kind::notice, caution});
}

void simulate(const SimulateRequest& options) {
  SimulateRequest request = options;
  request.config = shipped_studies().find(request.config);
  const SimulateResult result = simulate_study(request, terminal());
  fmt::print("Simulated {} participant{} (model {}, seed {}) in {}\n", options.participants,
             options.participants == 1 ? "" : "s", options.model, result.seed, result.folder.string());
}

}  // namespace kindred::commands
