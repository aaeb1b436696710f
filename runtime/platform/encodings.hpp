#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

// Windows has these built in, and Linux has them in libraries that would be a burden to carry there.
namespace kindred {

// A file's text as UTF-8, whether it was saved so, as UTF-16 with a byte-order mark, or as Windows-1252.
std::string decoded(std::string_view bytes);
std::string to_base64(std::string_view bytes);
// Of all that `next` gives, up to its first empty piece.
std::array<unsigned char, 32> sha256(const std::function<std::string_view()>& next);

}  // namespace kindred
