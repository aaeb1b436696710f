#include "tools/commands/commands.hpp"
#include "tools/commands/terminal.hpp"

namespace kindred::commands {

void timing(const TimingOptions& options) {
  observe(options.json, [&](const Observer& observer) { check_timing(options, observer); });
}

}  // namespace kindred::commands
