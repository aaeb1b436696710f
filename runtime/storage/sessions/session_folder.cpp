#include "runtime/storage/sessions/session_folder.hpp"

#include <fmt/chrono.h>

#include <fstream>

namespace kindred {
namespace fs = std::filesystem;
namespace {

std::string session_in_name(const fs::path& session_folder) {
  const std::string name = session_folder.filename().string();
  return name.substr(name.rfind('_') + 1);
}

std::string session_in_header(const fs::path& journal) {
  constexpr std::string_view key = R"(,"session":")";
  std::string start(1024, '\0');  // only the participant's ID and a few short values come before it
  std::ifstream(journal, std::ios::binary).read(start.data(), std::ssize(start));
  const std::size_t found = start.find(key);
  if (found == std::string::npos) return "";
  start.erase(0, found + key.size());
  return start.substr(0, start.find('"'));
}

// A date, a time and a random number, such as 20270114-093012-5be1c07a.
bool is_unique_session_id(std::string_view id) {
  if (id.starts_with(pilot_session_prefix)) id.remove_prefix(pilot_session_prefix.size());
  return id.size() == 24 && id[8] == '-' && id[15] == '-' &&
         id.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
}

}  // namespace

Origin origin_of_folder(const fs::path& session_folder) {
  const std::string session = session_in_name(session_folder);
  if (session.starts_with(simulated_session_prefix)) return Origin::simulated;
  return session.starts_with(pilot_session_prefix) ? Origin::pilot : Origin::real;
}

std::string session_identity(const fs::path& journal) {
  const fs::path folder = whole_path(journal).parent_path();
  for (const std::string& id : {session_in_header(journal), session_in_name(folder)}) {
    if (is_unique_session_id(id)) return id;
  }
  return folder.filename().string();
}

fs::path whole_path(const fs::path& folder) {
  const fs::path path = fs::absolute(folder).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

Moment present_moment() { return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()); }

std::string utc_date_of(Moment moment) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(moment.time_since_epoch().count()));
}

}  // namespace kindred
