#include "runtime/storage/export/export.hpp"

#include <fmt/core.h>

#include "runtime/report/document/notices.hpp"
#include "runtime/report/document/wording.hpp"
#include "runtime/storage/import/inputs.hpp"
#include "tools/commands/commands.hpp"

namespace kindred::commands {

void export_tables(const ExportOptions& options) {
  const Dataset data = read_inputs({&options.data, 1}, {}, "all", options.config);
  fmt::print(stderr, "{}", report::plain_notices(data.notices));
  if (options.format == "csv") fmt::print(stderr, "{}\n", settings_summary(data));
  write_export(data, options.out,
               {.format = options.format == "bids" ? ExportFormat::bids : ExportFormat::csv,
                .identifying = options.identifying});
  fmt::print("Exported {} to {}\n", report::people(data.participants.size(), data.participants.at(0).origin),
             options.out.string());
}

}  // namespace kindred::commands
