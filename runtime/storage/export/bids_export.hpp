#pragma once

#include <filesystem>
#include <span>

#include "runtime/storage/export/tidy_tables.hpp"

namespace kindred {

// Writes a BIDS data set in place of this study's last one. Throws InputError, before changing anything, if the folder
// holds another data set, if a file that it needs is not Kindred's to replace, or if the trials have no onsets.
void write_bids(std::span<const Participant> participants, const TidyTables& tables,
                const std::filesystem::path& folder);

}  // namespace kindred
