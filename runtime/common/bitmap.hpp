#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kindred {

// A square picture, once for a page and once for a window.
struct Bitmap {
  std::string png;
  int side = 0;
  std::vector<std::uint32_t> pixels;  // row by row; red is the lowest byte and alpha the highest
};

}  // namespace kindred
