#pragma once

#include "runtime/common/json_text.hpp"

namespace kindred::console {

// A study's problem as a form shows it.
struct Mistake {
  JsonPath path;      // of its field; empty if it concerns the whole study, or another file
  std::string words;  // for that field
  std::string brief;  // for elsewhere, so with the path, but without this file's name and line
};

// At the value of the study whose place the problem begins with.
Mistake mistake_in(const Json& study, const std::string& problem);

}  // namespace kindred::console
