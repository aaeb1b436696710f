#include "runtime/console/console.hpp"

#include <fmt/core.h>

#include "runtime/console/console_window.hpp"
#include "runtime/design/config/pc_profile.hpp"
#include "tools/commands/commands.hpp"

namespace kindred::commands {

void open_console(const std::filesystem::path& home, const std::string& help) {
  if (const std::string problem = console::display_problem(); !problem.empty()) {
    fmt::print("{}\nThe console needs a display, and there is none: {}.\n", help, problem);
    return;
  }
  console::Console state(home, pc_profile_file().replace_filename("console.json"), run_in_child);
  console::show_console(state);
}

}  // namespace kindred::commands
