#include <fmt/core.h>

#include "runtime/display/window/timing_check.hpp"
#include "tools/commands/commands.hpp"

namespace kindred::commands {

void timing() {
  const std::filesystem::path file = pc_profile_file();
  const TimingCheck check = measure_timing(load_pc_profile(file));
  fmt::print("Profile   {}{}\n{}", file.string(), std::filesystem::exists(file) ? "" : " (none yet)",
             timing_verdict(check));
}

}  // namespace kindred::commands
