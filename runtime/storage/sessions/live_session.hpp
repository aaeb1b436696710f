#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kindred {

struct LivePhase {
  std::string name;
  std::size_t planned = 0;
  std::size_t done = 0;
  std::size_t missed = 0;
  std::size_t scored = 0;  // answers that could be right or wrong
  std::size_t right = 0;
};

struct LiveSession {
  std::string id;
  std::vector<LivePhase> phases;
};

// The session in DATA/<study> whose journal was written last, if that was after `since`. It takes no lock.
std::optional<LiveSession> live_session(const std::filesystem::path& study_folder,
                                        std::filesystem::file_time_type since);

}  // namespace kindred
