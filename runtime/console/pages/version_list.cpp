#include "runtime/console/pages/version_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/common/text.hpp"

namespace kindred::console {

std::vector<ListedVersion> versions_of(std::span<const ListedSession> sessions) {
  const bool has_real = std::ranges::count(sessions, Origin::real, &ListedSession::origin) > 0;
  std::vector<const ListedSession*> taken;
  for (const ListedSession& session : sessions) {
    if (session.trials > 0 && session.origin == (has_real ? Origin::real : Origin::simulated))
      taken.push_back(&session);
  }
  // Simulated sessions have no dates, but their IDs count up.
  if (!has_real) std::ranges::reverse(taken);
  std::vector<std::string> names;
  std::map<std::size_t, std::vector<const ListedSession*>> takers;
  for (const ListedSession* const session : taken) takers[place_among(names, session->version)].push_back(session);
  std::vector<ListedVersion> versions;
  versions.reserve(names.size());
  for (const auto& [place, own] : takers) {
    const std::string first = has_real ? own.back()->started.substr(0, 10) : own.back()->id;
    versions.push_back(
        {names[place], fmt::format("{}, from {} ({})", counted(own.size(), "session"), first, names[place])});
  }
  return versions;
}

}  // namespace kindred::console
