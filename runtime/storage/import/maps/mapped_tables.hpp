#pragma once

#include <span>

#include "models/core/progress.hpp"
#include "runtime/data/trials.hpp"
#include "runtime/storage/import/maps/table_map.hpp"

namespace kindred {

// Reads foreign tables as the map says. One person's trials may lie in several, which are taken in the order of their
// names, with numbers as numbers. A notice counts the rows left out. Throws InputError for anything that needs a guess.
Dataset read_mapped_tables(std::span<const std::filesystem::path> files, const TableMap& map,
                           const Progress& progress = {});
// The same with a map's file, which counts among the inputs.
Dataset read_with_map(std::span<const std::filesystem::path> files, const std::filesystem::path& map);

}  // namespace kindred
