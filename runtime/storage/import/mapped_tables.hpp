#pragma once

#include <span>

#include "runtime/data/trials.hpp"
#include "runtime/storage/import/table_map.hpp"

namespace kindred {

// Reads foreign tables as the map says. One person's trials may lie in several, which are taken in the order of their
// names, with numbers as numbers. A notice counts the rows left out. Throws InputError for anything that needs a guess.
Dataset read_mapped_tables(std::span<const std::filesystem::path> files, const TableMap& map);

}  // namespace kindred
