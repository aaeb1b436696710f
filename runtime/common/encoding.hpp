#pragma once

#include <string>
#include <string_view>

namespace kindred {

// A file's text as UTF-8, whether it was saved so, as UTF-16 with a byte-order mark, or as Windows-1252.
std::string decoded(std::string_view bytes);

}  // namespace kindred
