#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/planning/designs.hpp"

namespace kindred {

struct WrittenDesign {
  std::vector<std::filesystem::path> files;
  std::vector<std::string> notices;  // how the files differ from the designs, or why there is no config
};

// Before the search: throws InputError if a file that is not Kindred's to replace has either name.
void prepare_improved_design(const DesignSet& designs, const std::filesystem::path& folder);

// Writes what improve_designs returned as design_improved.csv and, where a config can hold it, design_improved.json.
WrittenDesign write_improved_design(const DesignSet& improved, const std::filesystem::path& folder);

}  // namespace kindred
