#pragma once

#include <array>
#include <string>
#include <string_view>

namespace kindred {

// What a phase is for. A config may name its phases as it likes; analyses go by role.
// `learning` is no phase's: it is that of a fit to all of a person's training and tests, in their order.
enum class Role { training, recognition, categorization, typicality, similarity, learning };

inline constexpr std::array<std::string_view, 5> role_names{"training", "recognition", "categorization", "typicality",
                                                            "similarity"};
constexpr std::string_view name_of(Role role) {
  return role == Role::learning ? "learning" : role_names.at(static_cast<std::size_t>(role));
}
constexpr bool is_test(Role role) { return role == Role::recognition || role == Role::categorization; }
// The fits that get a verdict of their own, in the order in which tables give them.
inline constexpr std::array reported_roles{Role::learning, Role::categorization, Role::recognition};
// Whether its trials rate items that are known by name, and need no features or training.
constexpr bool rates_items(Role role) { return role == Role::typicality || role == Role::similarity; }

// "categorization", or "categorization (final)".
inline std::string test_title(Role role, const std::string& segment) {
  std::string title(name_of(role));
  return segment.empty() ? title : title.append(" (").append(segment).append(")");
}

inline constexpr std::string_view old_response = "old";
inline constexpr std::string_view new_response = "new";

}  // namespace kindred
