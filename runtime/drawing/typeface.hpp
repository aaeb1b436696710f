#pragma once

#include <string>

namespace kindred {

struct Typeface {
  std::string font;            // the bytes of a study's own font; empty for the default family
  bool right_to_left = false;  // if false, each paragraph takes the direction of its first letter
};

}  // namespace kindred
