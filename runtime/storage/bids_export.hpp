#pragma once

#include <filesystem>
#include <span>

#include "runtime/storage/tidy_tables.hpp"

namespace kindred {

// Writes a BIDS data set into an existing folder, in place of any that Kindred wrote there before. Throws InputError,
// before changing anything, if the folder holds other files or the trials have no onsets.
void write_bids(std::span<const Participant> participants, const TidyTables& tables,
                const std::filesystem::path& folder);

}  // namespace kindred
