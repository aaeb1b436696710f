#include <fmt/core.h>

#include "tools/commands/commands.hpp"

namespace kindred::commands {

void timing() {
  const auto [file, verdict] = check_timing();
  fmt::print("Profile   {}{}\n{}", file.string(), std::filesystem::exists(file) ? "" : " (none yet)", verdict);
}

}  // namespace kindred::commands
