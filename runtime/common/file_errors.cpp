#include "runtime/common/file_errors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "models/core/errors.hpp"

namespace kindred {
namespace fs = std::filesystem;
namespace {

bool is_users_mistake(std::error_code cause) {
  using enum std::errc;
  constexpr std::array mistakes{no_such_file_or_directory,
                                not_a_directory,
                                is_a_directory,
                                file_exists,
                                filename_too_long,
                                too_many_symbolic_link_levels,
                                permission_denied,
                                operation_not_permitted,
                                read_only_file_system};
  return std::ranges::any_of(mistakes, [&](std::errc mistake) { return cause == mistake; });
}

}  // namespace

void require_sound_disk(const fs::path& path, std::error_code cause) {
  if (!cause || is_users_mistake(cause)) return;
  throw std::runtime_error(fmt::format("{}: cannot be read ({}). Check its drive or connection, and try again.",
                                       path.string(), cause.message()));
}

void fail_to_read(const fs::path& path, std::error_code cause) {
  require_sound_disk(path, cause);
  throw InputError(
      fmt::format("{}: cannot be read ({}). Check the name and its permissions.", path.string(), cause.message()));
}

void fail_to_write(const fs::path& path, std::error_code cause) {
  const std::string problem = fmt::format("{}: cannot be written ({}).", path.string(), cause.message());
  if (is_users_mistake(cause)) throw InputError(problem + " Choose a folder that you can write to.");
  throw std::runtime_error(problem + " Check that its drive is connected and has room, and try again.");
}

fs::file_status visible_status(const fs::path& path) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  require_sound_disk(path, failure);
  return status;
}

}  // namespace kindred
