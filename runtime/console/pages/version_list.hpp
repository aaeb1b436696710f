#pragma once

#include <span>

#include "runtime/storage/sessions/session_list.hpp"

namespace kindred::console {

struct ListedVersion {
  std::string name;
  std::string description;  // "12 sessions, from 2026-03-01 (v2aa1abcc)"
};

// Of the experiment, among the sessions that an analysis would take. The one that was run last comes first.
std::vector<ListedVersion> versions_of(std::span<const ListedSession> sessions);

}  // namespace kindred::console
