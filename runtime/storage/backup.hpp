#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace kindred {

// Copies whatever a study's sessions have gained since the last call to <place>/<study>, in each of `places`, and
// verifies each copy. Empty paths and simulated sessions are passed over.
// Returns a sentence for each failure; none harms the originals.
std::vector<std::string> back_up(const std::filesystem::path& study_folder,
                                 const std::set<std::filesystem::path>& places);

}  // namespace kindred
