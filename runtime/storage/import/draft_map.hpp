#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kindred {

// A map to fill in, with comments that list the table's columns and their values. It cannot be used as it is.
std::string draft_map(const std::filesystem::path& file, std::string_view bytes);

}  // namespace kindred
