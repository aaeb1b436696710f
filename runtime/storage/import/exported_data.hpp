#pragma once

#include <filesystem>

#include "runtime/data/trials.hpp"

namespace kindred {

// Reads back the folder that an export to CSV made, with its prototypes and settings.
Dataset read_export(const std::filesystem::path& folder);

}  // namespace kindred
