#pragma once

#include <filesystem>

namespace kindred {

struct FontFace {
  std::filesystem::path file;
  int index = 0;
  auto operator<=>(const FontFace&) const = default;
};
// The closest to the default font, Noto Sans, that has this character, or failing that the default.
FontFace font_with(char32_t character, bool bold);

}  // namespace kindred
