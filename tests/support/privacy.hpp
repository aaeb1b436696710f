#pragma once

#include <filesystem>

namespace kindred::testing {

// Whether other ordinary accounts are kept out of this file or folder.
bool is_private(const std::filesystem::path& path);

}  // namespace kindred::testing
