#include "runtime/storage/export.hpp"

#include <fmt/core.h>

#include "runtime/storage/inputs.hpp"
#include "runtime/storage/trial_table.hpp"
#include "tools/commands/commands.hpp"

namespace kindred::commands {

void export_tables(const ExportOptions& options) {
  const Dataset data = read_inputs({&options.data, 1});
  for (const std::string& notice : data.notices) fmt::print(stderr, "Notice: {}\n", notice);
  write_export(data, options.out);
  const std::size_t people = data.participants.size();
  fmt::print("Exported {} {} participant{} to {}\n", people, origin_name(data.participants.at(0).origin),
             people == 1 ? "" : "s", options.out.string());
}

}  // namespace kindred::commands
