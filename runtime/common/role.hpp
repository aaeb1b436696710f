#pragma once

#include <array>
#include <string>
#include <string_view>

namespace kindred {

// What a phase is for. A config may name its phases as it likes; analyses go by role.
enum class Role { training, recognition, categorization };

inline constexpr std::array<std::string_view, 3> role_names{"training", "recognition", "categorization"};
constexpr std::string_view name_of(Role role) { return role_names.at(static_cast<std::size_t>(role)); }

// "categorization", or "categorization (final)".
inline std::string test_title(Role role, const std::string& segment) {
  std::string title(name_of(role));
  return segment.empty() ? title : title.append(" (").append(segment).append(")");
}

inline constexpr std::string_view old_response = "old";
inline constexpr std::string_view new_response = "new";

}  // namespace kindred
