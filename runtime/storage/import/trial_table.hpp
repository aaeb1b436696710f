#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "runtime/data/trials.hpp"

namespace kindred {

// The people in a trial table, in order of first appearance. Throws InputError for anything that would need a guess.
// `known` holds what an export's other files say about them; those people come first, with their trials added.
std::vector<Participant> read_trial_table(const std::filesystem::path& file, std::string_view bytes,
                                          std::vector<Participant> known = {});

}  // namespace kindred
