#pragma once

#include <string>
#include <string_view>

#include "runtime/common/text.hpp"

namespace kindred {

enum class Origin { real, simulated, pilot };

inline std::string origin_name(Origin origin) {
  if (origin == Origin::real) return "real";
  return origin == Origin::simulated ? "simulated" : "pilot";
}

// Other labs may mean something else by a column named origin, so any other word is a real person.
inline Origin origin_named(std::string_view name) {
  for (const Origin origin : {Origin::simulated, Origin::pilot}) {
    if (ascii_lower(name) == origin_name(origin)) return origin;
  }
  return Origin::real;
}

}  // namespace kindred
