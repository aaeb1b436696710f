#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace kindred {

// A map for the user to check and complete: the tables' columns and values as comments, and then what they seem to
// mean.
std::string draft_map(std::span<const std::filesystem::path> files);

}  // namespace kindred
