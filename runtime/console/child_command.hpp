#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/core/progress.hpp"

namespace kindred::console {

struct ChildCommand {
  std::vector<std::string> arguments;
  bool outlives_console = false;  // closing the console must never end a participant's session
};

struct CommandResult {
  bool succeeded = false;
  std::vector<std::string> lines;  // its results, notices, warnings and error
};

using CommandRunner = std::function<CommandResult(const ChildCommand&, const Progress&)>;

// Runs this program again and waits for it, so that a session has its window and its timing to itself.
CommandResult run_child_command(const ChildCommand& command, const Progress& progress);

}  // namespace kindred::console
